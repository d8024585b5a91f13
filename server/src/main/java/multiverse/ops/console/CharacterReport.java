package multiverse.ops.console;

import com.google.common.base.Ascii;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import multiverse.cluster.messages.AdminReply;
import multiverse.game.accounts.AccountTable;
import multiverse.game.accounts.BanTable;
import multiverse.game.characters.CharacterTable;
import multiverse.game.chat.BlockedTable;
import multiverse.game.chat.Mute;
import multiverse.game.chat.MuteTable;
import multiverse.game.economy.InventoryTable;
import multiverse.platform.text.OneLine;
import multiverse.protocol.BlockedList;
import multiverse.protocol.CharacterSummary;
import multiverse.protocol.Datum;
import multiverse.protocol.Goods;
import multiverse.protocol.Inventory;
import multiverse.wire.Data;
import org.jdbi.v3.core.Handle;

/** The answer to {@code inspect}: what is stored of a character, and what its proxy adds. */
record CharacterReport(StoredCharacter character, String savedPlace, List<String> storedLines) {
  private static final int MAX_LISTED = 50;
  private static final int MAX_VALUE_CHARACTERS = 200;

  static CharacterReport read(Handle db, StoredCharacter character, long nowMs) {
    long oid = character.row().oid();
    Mute mute = MuteTable.of(db, character.accountId());
    List<String> lines = new ArrayList<>();
    lines.add(line("account", account(db, character.accountId())));
    lines.add(line("its others", listed(otherCharacters(db, character).stream())));
    lines.add(line("muted", mute.holdsAt(nowMs) ? mute.describeAt(nowMs) : "no"));
    lines.add(
        line(
            "has blocked",
            listed(
                BlockedTable.read(db, oid).getEntriesList().stream()
                    .map(BlockedList.Entry::getName))));
    lines.add(
        line("blocked by", TextTables.count(BlockedTable.blockersOf(db, oid).size(), "character")));
    lines.add(line("inventory", inventory(InventoryTable.readStored(db, oid))));
    return new CharacterReport(character, savedPlace(db, oid), lines);
  }

  /** The names of the other characters of its account. */
  static List<String> otherCharacters(Handle db, StoredCharacter character) {
    return CharacterTable.list(db, character.accountId()).getCharactersList().stream()
        .filter(other -> other.getOid() != character.row().oid())
        .map(CharacterSummary::getName)
        .toList();
  }

  /** {@code allAnswered} is false if a proxy that may have the player was not heard. */
  String text(Optional<AdminReply.Player> online, boolean allAnswered) {
    List<String> lines = new ArrayList<>(List.of(character.label()));
    lines.add(
        line(
            "online",
            online.map(CharacterReport::connection).orElse(allAnswered ? absence() : "unknown")));
    lines.add(
        line(
            "place",
            online
                .map(who -> place(who.getInstance(), who.getX(), who.getZ()))
                .orElse(savedPlace)));
    lines.addAll(storedLines);
    Map<String, Datum> properties =
        new TreeMap<>(
            online.map(AdminReply.Player::getPropertiesMap).orElse(character.row().properties()));
    lines.add(line("properties", properties.isEmpty() ? "none" : "").stripTrailing());
    properties.forEach(
        (name, value) ->
            lines.add(
                "  "
                    + OneLine.of(
                        name + " = " + Ascii.truncate(shown(value), MAX_VALUE_CHARACTERS, "..."))));
    return String.join("\n", lines);
  }

  private String absence() {
    long liveMs = character.row().liveMs();
    return liveMs <= 0
        ? "no"
        : "no, last seen at about " + Instant.ofEpochMilli(liveMs).truncatedTo(ChronoUnit.MINUTES);
  }

  private static String connection(AdminReply.Player who) {
    return "for %s, on %s, by %s from %s"
        .formatted(
            TextTables.elapsed(who.getOnlineMs()),
            who.getProxy(),
            who.getTransport(),
            who.getAddress());
  }

  private static String account(Handle db, long id) {
    String name =
        AccountTable.find(db, id)
            .map(account -> account.name() + (account.operator() ? ", an operator" : ""))
            .orElse("number " + id);
    return name + BanTable.find(db, id, true).map(ban -> "; " + ban.text()).orElse("");
  }

  private static String savedPlace(Handle db, long oid) {
    return db.select("SELECT instance, x, z FROM characters WHERE oid = ? AND x IS NOT NULL", oid)
        .map(
            (row, unused) -> place(row.getLong("instance"), row.getDouble("x"), row.getDouble("z")))
        .findOne()
        .orElse("none saved");
  }

  private static String place(long instance, double x, double z) {
    return String.format(
        Locale.ROOT,
        "x %.1f, z %.1f in %s",
        x,
        z,
        instance == 0 ? "the main world" : "instance " + instance);
  }

  private static String inventory(Inventory inventory) {
    Goods goods = inventory.getGoods();
    List<String> held = new ArrayList<>(List.of(goods.getCoins() + " coins"));
    new TreeMap<>(goods.getItemsMap()).forEach((item, count) -> held.add(count + " " + item));
    goods.getUniqueItemsList().forEach(copy -> held.add(copy.getItem() + "#" + copy.getId()));
    return inventory.getVersion() == 0 ? "as at the start" : listed(held.stream());
  }

  private static String shown(Datum value) {
    return value.hasBlob() ? value.getBlob().size() + " bytes" : String.valueOf(Data.decode(value));
  }

  private static String listed(Stream<String> items) {
    List<String> all = items.toList();
    if (all.size() > MAX_LISTED) {
      return String.join(", ", all.subList(0, MAX_LISTED))
          + " and "
          + (all.size() - MAX_LISTED)
          + " more";
    }
    return all.isEmpty() ? "none" : String.join(", ", all);
  }

  private static String line(String label, String text) {
    return "%-12s %s".formatted(label, OneLine.of(text));
  }
}
