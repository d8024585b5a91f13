package multiverse.simpleclient.report.html;

import static j2html.TagCreator.article;
import static j2html.TagCreator.b;
import static j2html.TagCreator.code;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import j2html.tags.DomContent;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import multiverse.simpleclient.measure.BotRecord;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.runner.Outcome;

/** What went wrong, in the order in which it began. */
final class Failures {
  private static final Pattern DATED = Pattern.compile("^\\d{4}-\\d\\d-\\d\\dT(\\S+)Z");

  private final Outcome outcome;
  private final List<Failure> failures;

  Failures(Outcome outcome) {
    this.outcome = outcome;
    failures = outcome.failuresInOrder();
  }

  /** Where to start looking, for the top of the page. */
  DomContent pointer() {
    if (failures.isEmpty()) {
      return text("");
    }
    Failure first = failures.get(0);
    String bots =
        first.bots().stream()
            .limit(2)
            .map(BotRecord::describe)
            .collect(Collectors.joining(" and "));
    return div(
            p(
                text("First, at " + Numbers.duration(outcome.secondsAt(first)) + ": "),
                b(first.cause())),
            first.place().isEmpty() ? text("") : p(text("In "), code(first.place())),
            bots.isEmpty() ? text("") : p(text("Look at "), b(bots)))
        .withId("first");
  }

  DomContent all() {
    return failures.isEmpty()
        ? text("")
        : section(
                h2("What went wrong"),
                p(
                    "Each cause is shown with its first occurrence. Causes that differ only in their numbers count as one. Times of day are UTC."),
                each(failures, this::card))
            .withId("errors");
  }

  private DomContent card(Failure failure) {
    return article(
        h3(failure.cause()),
        p(
            failure.place().isEmpty() ? text("") : code(failure.place()),
            span(
                "%s, first at %s (%s)"
                    .formatted(
                        failure.count() == 1
                            ? "Once"
                            : Numbers.show((double) failure.count()) + " times",
                        Numbers.duration(outcome.secondsAt(failure)),
                        withoutDate(Instant.ofEpochMilli(failure.timeMs()).toString())))),
        each(
            failure.bots(),
            bot ->
                details(
                        summary("Last events of " + bot.describe()),
                        each(bot.lastEvents(), event -> div(code(withoutDate(event)))))
                    .withCondOpen(failure.equals(failures.get(0)))));
  }

  private static String withoutDate(String event) {
    return DATED.matcher(event).replaceFirst("$1");
  }
}
