package multiverse.simpleclient.report.html;

import static j2html.TagCreator.b;
import static j2html.TagCreator.each;
import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.figure;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.small;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import multiverse.simpleclient.measure.Sample;

/** Lines over a run's time, as SVG that needs no script. */
final class Chart {
  /** The style sheet has a colour for each. */
  private static final int MAX_LINES = 8;

  private static final int WIDTH = 560;
  private static final int HEIGHT = 160;
  private static final int LEFT = 54;
  private static final int RIGHT = WIDTH - 18;
  private static final int TOP = 8;
  private static final int BOTTOM = HEIGHT - 20;
  private static final int MAX_VALUE_STEPS = 4;
  private static final int MAX_TIME_STEPS = 7;
  private static final double[] TIME_STEPS_S = {
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200
  };
  private static final double DAY_S = 86_400;
  private static final String DOT = "m-1 -1h2v2h-2z";

  private record Line(String name, boolean alarming, List<Double> values, double peak) {
    boolean has(int point) {
      return point >= 0 && point < values.size() && Double.isFinite(values.get(point));
    }
  }

  private final String title;
  private final String unit;
  private final List<Sample> points;
  private final double seconds;
  private final OptionalDouble firstFailureS;
  private final List<Line> lines = new ArrayList<>();

  Chart(String title, String unit, List<Sample> points, OptionalDouble firstFailureS) {
    this.firstFailureS = firstFailureS;
    this.title = title;
    this.unit = unit;
    this.points = points;
    seconds = Math.max(1, points.stream().mapToDouble(Sample::seconds).sum());
  }

  /** A value that is not finite leaves a gap, and a line of gaps is left out. */
  Chart line(String name, ToDoubleFunction<Sample> value) {
    return line(name, false, value);
  }

  /** An alarming line is red. */
  Chart line(String name, boolean alarming, ToDoubleFunction<Sample> value) {
    List<Double> values = points.stream().map(value::applyAsDouble).toList();
    values.stream()
        .filter(Double::isFinite)
        .max(Double::compare)
        .ifPresent(peak -> lines.add(new Line(name, alarming, values, peak)));
    return this;
  }

  DomContent render() {
    DomContent caption = figcaption(text(title + " "), small(unit));
    if (lines.isEmpty()) {
      return figure(caption, p("Nothing was measured.")).withClass("empty");
    }
    List<Line> highest =
        lines.stream()
            .sorted(Comparator.comparingDouble(Line::peak).reversed())
            .limit(MAX_LINES)
            .toList();
    List<Line> shown = lines.stream().filter(highest::contains).toList();
    double peak = highest.get(0).peak > 0 ? highest.get(0).peak : 1;
    double step = roundStep(peak / MAX_VALUE_STEPS);
    int steps = (int) Math.ceil(peak / step);

    List<DomContent> drawing = axes(step, steps);
    firstFailureS.ifPresent(
        atS -> {
          long x = Math.round(x(Math.min(atS, seconds)));
          drawing.add(
              tag("line")
                  .withClass("failure")
                  .attr("x1", x)
                  .attr("x2", x)
                  .attr("y1", TOP)
                  .attr("y2", BOTTOM)
                  .with(tag("title").withText("The first failure")));
        });
    List<DomContent> legend = new ArrayList<>();
    for (Line line : shown) {
      String colour = line.alarming ? "alarm" : "line" + legend.size();
      drawing.add(tag("path").withClass(colour).attr("d", path(line, step * steps)));
      legend.add(
          li(text(line.name + " "), small("peak "), b(Numbers.show(line.peak))).withClass(colour));
    }
    if (lines.size() > shown.size()) {
      legend.add(li(small("and " + (lines.size() - shown.size()) + " lower")));
    }
    return figure(
        caption,
        tag("svg")
            .attr("viewBox", "0 0 " + WIDTH + " " + HEIGHT)
            .attr("role", "img")
            .attr("aria-label", title)
            .with(drawing),
        ul(each(legend.stream())));
  }

  private List<DomContent> axes(double step, int steps) {
    List<DomContent> parts = new ArrayList<>();
    for (int i = 0; i <= steps; i++) {
      long y = Math.round(y(i, steps));
      parts.add(tag("line").attr("x1", LEFT).attr("x2", RIGHT).attr("y1", y).attr("y2", y));
      parts.add(label(Numbers.show(i * step), LEFT - 6, y + 4, "end"));
    }
    double leastS = seconds / MAX_TIME_STEPS;
    double stepS =
        DoubleStream.of(TIME_STEPS_S)
            .filter(s -> s >= leastS)
            .findFirst()
            .orElse(DAY_S * Math.ceil(leastS / DAY_S));
    for (int i = 0; i * stepS <= seconds; i++) {
      parts.add(label(Numbers.duration(i * stepS), Math.round(x(i * stepS)), HEIGHT - 4, "middle"));
    }
    return parts;
  }

  /** Each point lies at the end of its span. One between two gaps is drawn as a dot. */
  private String path(Line line, double top) {
    StringBuilder path = new StringBuilder();
    double atS = 0;
    for (int i = 0; i < points.size(); i++) {
      atS += points.get(i).seconds();
      if (line.has(i)) {
        boolean joined = line.has(i - 1);
        path.append(
            String.format(
                Locale.ROOT,
                "%s%.1f %.1f",
                joined ? "L" : "M",
                x(atS),
                y(line.values.get(i), top)));
        path.append(joined || line.has(i + 1) ? "" : DOT);
      }
    }
    return path.toString();
  }

  private double x(double atS) {
    return LEFT + (RIGHT - LEFT) * atS / seconds;
  }

  private static double y(double value, double top) {
    return BOTTOM - (BOTTOM - TOP) * value / top;
  }

  private static DomContent label(String text, long x, long y, String anchor) {
    return tag("text").attr("x", x).attr("y", y).attr("text-anchor", anchor).withText(text);
  }

  /** The next of 1, 2, 5, 10, 20 and so on, in either direction. */
  private static double roundStep(double least) {
    double power = Math.pow(10, Math.floor(Math.log10(least)));
    return power
        * DoubleStream.of(1, 2, 5).filter(factor -> factor * power >= least).findFirst().orElse(10);
  }
}
