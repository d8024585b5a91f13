package multiverse.roles.world.hooks;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import multiverse.cluster.messages.CreationAnswer;
import multiverse.cluster.messages.CreationRequest;
import multiverse.cluster.messages.Topics;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Rules;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;
import multiverse.script.ScriptException;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;

/** Runs the script's on_create hooks for login, which has no script of its own. */
public final class CreationHooks {
  /** A character that is yet to be stored. The hooks add to its properties. */
  public record Draft(String name, Rules rules, Map<String, Datum> properties)
      implements Hook.Context {}

  private final RoleContext context;
  private final WorldTemplates templates;
  private final HookRun.Limits limits;
  private final BooleanSupplier holdsLease;

  CreationHooks(
      RoleContext context,
      WorldTemplates templates,
      HookRun.Limits limits,
      BooleanSupplier holdsLease) {
    this.context = context;
    this.templates = templates;
    this.limits = limits;
    this.holdsLease = holdsLease;
  }

  public void answer(CreationRequest request) {
    if (holdsLease.getAsBoolean()) {
      context
          .bus()
          .publish(
              Topics.creationAnswers(request.getAsker()),
              decide(request).setId(request.getId()).build());
    }
  }

  private CreationAnswer.Builder decide(CreationRequest request) {
    Draft draft = new Draft(request.getName(), templates.world().rules(), new LinkedHashMap<>());
    for (Hook hook : draft.rules.on(Trigger.CREATE)) {
      String refusal = run(hook, draft, request);
      if (refusal != null) {
        return CreationAnswer.newBuilder().setRefusal(refusal);
      }
    }
    return CreationAnswer.newBuilder()
        .setProperties(DatumMap.newBuilder().putAllFields(draft.properties));
  }

  /** Returns why the character is refused, or null. Overruns count against its account. */
  private @Nullable String run(Hook hook, Draft draft, CreationRequest request) {
    if (!limits.overruns().allows(hook, request.getAccountId())) {
      limits.metrics().skippedHooks.increment();
      return HookRun.FAILED.getRefusal();
    }
    limits.metrics().hookRuns.increment();
    try {
      limits.time().run(() -> hook.start(draft, Data.encodeFields(request.getChosenMap())));
      limits.overruns().noteSuccess(hook);
      return null;
    } catch (Declined declined) {
      return HookRunner.refusal(declined.toString()).getRefusal();
    } catch (ScriptException fault) {
      limits
          .metrics()
          .scriptFaults
          .record(hook.name(), Appearance.newBuilder().setName(draft.name).build(), fault);
      if (fault.isOverrun()) {
        limits.overruns().noteOverrun(hook, request.getAccountId());
      }
      return HookRun.FAILED.getRefusal();
    }
  }
}
