package multiverse.simpleclient.report.html;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import j2html.tags.DomContent;
import j2html.tags.specialized.TrTag;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Result;

/** A result's tables. One without rows is left out. */
final class Tables {
  private final Result result;
  private final Sample total;

  Tables(Result result) {
    this.result = result;
    total = result.outcome().total();
  }

  DomContent checks() {
    return titled(
        "checks",
        "Checks",
        "The run passes if all of them do.",
        List.of("Check", "Found", "Result"),
        result.verdict().checks().stream()
            .map(
                check ->
                    tr(
                            td(check.name()),
                            td(check.finding()),
                            td(check.passed() ? "passed" : "failed"))
                        .withCondClass(!check.passed(), "alarm")));
  }

  DomContent bots() {
    return titled(
        "bots",
        "Bots",
        "Every bot that was asked for, as it was at the end.",
        List.of("State", "Cause", "Bots"),
        result.outcome().fates().stream()
            .map(
                fate ->
                    tr(
                            td(fate.state().label().replace('_', ' ')),
                            td(fate.cause()),
                            td(Numbers.show((double) fate.bots())))
                        .withCondClass(fate.isDropped(), "alarm")));
  }

  DomContent actions() {
    return titled(
        "actions",
        "Actions",
        "Milliseconds from when each was due. They leave out ramp and warm-up, unless the action came only then.",
        List.of("Action", "Count", "Failed", "Declined", "p50", "p95", "p99", "p99.9", "Longest"),
        total.timings(Names.ACTION).keySet().stream().map(this::actionRow));
  }

  DomContent requests() {
    return titled(
        "requests",
        "Requests at the server",
        "The server's own time, without the network and the bots.",
        List.of("Request", "Count", "Mean ms"),
        total.counters(Names.SERVER_REQUESTS).entrySet().stream()
            .filter(request -> request.getValue() > 0)
            .map(
                request ->
                    row(
                        request.getKey(),
                        request.getValue(),
                        total.counter(Names.SERVER_REQUEST_MICROS + request.getKey())
                            / 1000.0
                            / request.getValue())));
  }

  DomContent traffic() {
    return titled(
        "traffic",
        "Traffic",
        "Overhead is each frame's length and type. TCP/IP and WebSocket headers are not counted.",
        List.of(
            "Message", "Frames", "Payload bytes", "Overhead bytes", "Overhead %", "Bytes a frame"),
        Stream.concat(trafficRows(Names.RECEIVED, "received"), trafficRows(Names.SENT, "sent")));
  }

  /** These are the figures that thresholds test. */
  private TrTag actionRow(String name) {
    Number[] figures =
        Stream.of("count", "errors", "declined", "p50_ms", "p95_ms", "p99_ms", "p999_ms", "max_ms")
            .map(key -> result.summary().figure(name + "." + key))
            .toArray(Number[]::new);
    return row(name, figures).withCondClass(total.counter(Names.ACTION_ERRORS + name) > 0, "alarm");
  }

  /** The types with the most bytes first, and then their sum. */
  private Stream<TrTag> trafficRows(String direction, String word) {
    Map<String, Long> bytes = total.counters(direction + Names.BYTES);
    if (bytes.isEmpty()) {
      return Stream.empty();
    }
    Stream<TrTag> types =
        bytes.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(
                type ->
                    trafficRow(
                        type.getKey() + ", " + word,
                        total.counter(direction + Names.FRAMES + type.getKey()),
                        total.counter(direction + Names.PAYLOAD_BYTES + type.getKey()),
                        type.getValue()));
    TrTag sum =
        trafficRow(
            "All " + word,
            total.sum(direction + Names.FRAMES),
            total.sum(direction + Names.PAYLOAD_BYTES),
            total.sum(direction + Names.BYTES));
    return Stream.concat(types, Stream.of(sum.withClass("sum")));
  }

  private static TrTag trafficRow(String name, long frames, long payloadBytes, long bytes) {
    return row(
        name,
        frames,
        payloadBytes,
        bytes - payloadBytes,
        100.0 * (bytes - payloadBytes) / bytes,
        (double) bytes / frames);
  }

  private static TrTag row(String name, Number... numbers) {
    return tr(td(name))
        .with(Arrays.stream(numbers).map(number -> td(Numbers.show(number.doubleValue()))));
  }

  private static DomContent titled(
      String id, String title, String note, List<String> headings, Stream<TrTag> rows) {
    List<TrTag> body = rows.toList();
    return body.isEmpty()
        ? text("")
        : section(
                h2(title),
                p(note),
                div(table(thead(tr(each(headings, heading -> th(heading)))), tbody().with(body)))
                    .withClass("scrolls"))
            .withId(id);
  }
}
