package multiverse.scripting.jython;

import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import multiverse.cluster.messages.CharacterChange;
import multiverse.cluster.messages.LedgerChange;
import multiverse.game.changes.ValueDigests;
import multiverse.game.characters.OfflineCharacters;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Rules;
import multiverse.protocol.Datum;
import multiverse.roles.world.hooks.HookContext;
import multiverse.roles.world.hooks.RemoteCalls;
import org.jdbi.v3.core.Handle;
import org.python.core.Py;
import org.python.core.PyBaseString;
import org.python.core.PyObject;

/**
 * The verbs that read and change a character's persistent properties, whether it is online or not.
 */
final class CharacterVerbs {
  private CharacterVerbs() {}

  @Verb("name")
  static Request character(ScriptWorld world, Arguments given) {
    HookContext hook = CurrentHook.get();
    hook.countEffect();
    Function<Handle, Optional<OfflineCharacters.Row>> query = query(given);
    return new Request(
        hook.whenLedgerHasAnswered()
            .thenCompose(answered -> hook.services().characters().find(query)),
        found -> found.map(StoredCharacter::new).map(Py::java2py).orElse(Py.None));
  }

  @Verb(data = true)
  static Request update(StoredCharacter character, Arguments given) {
    HookContext hook = CurrentHook.get();
    Map<String, Datum> values = given.data();
    values.keySet().forEach(name -> requirePersistent(hook.templates().world().rules(), name));
    ByteString expected = ValueDigests.of(character.values, values.keySet());
    CompletableFuture<?> made =
        character.isOnline()
            ? updateOnline(hook, character, values, expected)
            : hook.changeLedger(
                LedgerChange.newBuilder()
                    .setKind(LedgerChange.Kind.NO_GOODS)
                    .setAskedMs(hook.nowMs())
                    .setCharacter(
                        CharacterChange.newBuilder()
                            .setOid(character.getOid())
                            .putAllValues(values)
                            .setExpectedDigest(expected)
                            .setEndedSession(character.found.row().session()))
                    .build(),
                Map.of());
    return new Request(
        made.thenRun(
            () -> {
              Map<String, Datum> after = new LinkedHashMap<>(character.values);
              after.putAll(values);
              after.values().removeIf(Datum.getDefaultInstance()::equals);
              character.values = after;
            }));
  }

  @Verb(data = true)
  static void update(NewCharacter character, Arguments given) {
    given.data().forEach(character::set);
  }

  /** The other half of an update, which runs where the character is. */
  @Verb(
      value = {"values", "digest"},
      relayed = true)
  static void _update_if_unchanged(OwnEntity character, Arguments given) {
    Map<String, Datum> values = given.fields("values");
    if (!hex(ValueDigests.of(character.values(), values.keySet())).equals(given.text("digest"))) {
      throw new Declined(OfflineCharacters.changedSinceRead(character.getName()));
    }
    values.forEach(character.hook()::setProperty);
  }

  static void requirePersistent(Rules rules, String name) {
    if (!rules.isPersistent(name)) {
      throw Py.ValueError(
          "%.80s would be lost: declare it with world.property(name, persistent=True)"
              .formatted(name));
    }
  }

  private static CompletableFuture<?> updateOnline(
      HookContext hook, StoredCharacter character, Map<String, Datum> values, ByteString expected) {
    PyObject[] arguments = {Arguments.dict(values), Py.newString(hex(expected))};
    Request call =
        new OtherEntity(character.getOid(), null)
            .relay("_update_if_unchanged", arguments, Py.NoKeywords);
    hook.untrack(call.result);
    return call.result.exceptionallyCompose(
        failure ->
            CompletableFuture.failedFuture(
                Throwables.getRootCause(failure).toString().startsWith(RemoteCalls.NO_ENTITY)
                    ? new Declined(
                        character.getName()
                            + " is on the way into or out of the world: try again later")
                    : failure));
  }

  private static Function<Handle, Optional<OfflineCharacters.Row>> query(Arguments given) {
    if (given.get("name") instanceof PyBaseString text) {
      String name = text.toString();
      return db -> OfflineCharacters.named(db, name);
    }
    long oid = given.object("name", Long.class, "a name or an oid");
    return db -> OfflineCharacters.withOid(db, oid);
  }

  private static String hex(ByteString digest) {
    return HexFormat.of().formatHex(digest.toByteArray());
  }
}
