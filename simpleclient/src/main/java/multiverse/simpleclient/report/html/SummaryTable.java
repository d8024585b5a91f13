package multiverse.simpleclient.report.html;

import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The summary's keys with their values, whichever part of the run added them. */
final class SummaryTable {
  /** These have parts of the page to themselves. */
  private static final Set<String> SHOWN_ELSEWHERE =
      Set.of("failures", "reasons", "command", "bots");

  private SummaryTable() {}

  static DomContent of(JsonObject summary) {
    List<DomContent> plain = new ArrayList<>();
    List<DomContent> groups = new ArrayList<>();
    summary
        .asMap()
        .forEach(
            (key, value) -> {
              if (SHOWN_ELSEWHERE.contains(key)) {
                return;
              }
              Map<String, JsonElement> rows = parts(value);
              if (rows.isEmpty()) {
                plain.add(div(code(key), span(show(value))));
              } else {
                groups.add(div(h3(code(key)), div(tableOf(rows)).withClass("scrolls")));
              }
            });
    return section(
            h2("All figures"),
            p(
                "These are the keys of --json, which --threshold takes too. A dash means that nothing was measured."),
            div().with(plain).withClass("keys"))
        .with(groups)
        .withId("figures");
  }

  private static DomContent tableOf(Map<String, JsonElement> rows) {
    List<String> columns =
        rows.values().stream().flatMap(row -> parts(row).keySet().stream()).distinct().toList();
    List<DomContent> body = new ArrayList<>();
    rows.forEach(
        (name, row) ->
            body.add(
                tr(
                    td(name),
                    columns.isEmpty()
                        ? td(show(row))
                        : each(columns, column -> td(show(parts(row).get(column)))))));
    return table()
        .condWith(!columns.isEmpty(), thead(tr(th(), each(columns, column -> th(code(column))))))
        .with(tbody().with(body));
  }

  /** The members of an object, or of an array by their numbers. */
  private static Map<String, JsonElement> parts(JsonElement value) {
    Map<String, JsonElement> parts = new LinkedHashMap<>();
    if (value instanceof JsonObject object) {
      parts.putAll(object.asMap());
    } else if (value instanceof JsonArray array) {
      array.forEach(item -> parts.put(String.valueOf(parts.size() + 1), item));
    }
    return parts;
  }

  private static String show(@Nullable JsonElement value) {
    if (value instanceof JsonPrimitive primitive) {
      return primitive.isNumber() ? Numbers.show(primitive.getAsDouble()) : primitive.getAsString();
    }
    if (value == null || value.isJsonNull()) {
      return Numbers.show(Double.NaN);
    }
    return parts(value).isEmpty() ? "none" : value.toString();
  }
}
