package multiverse.simpleclient.report.verdict;

import static multiverse.xml.XmlFile.legal;

import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Path;
import multiverse.xml.XmlFile;

/** Writes a verdict's checks as test cases. In an invalid run, those that failed are skipped. */
public record JUnitXml(Path file) implements Result.Writer {

  @Override
  public void write(Result result) throws IOException {
    Verdict verdict = result.verdict();
    boolean invalid = verdict.kind() == Verdict.Kind.INVALID;
    long unmet = verdict.checks().stream().filter(check -> !check.passed()).count();
    XmlFile.write(
        file,
        xml -> {
          xml.writeStartElement("testsuite");
          xml.writeAttribute("name", "multisimple");
          xml.writeAttribute("tests", String.valueOf(verdict.checks().size()));
          xml.writeAttribute("failures", String.valueOf(invalid ? 0 : unmet));
          xml.writeAttribute("errors", invalid ? "1" : "0");
          xml.writeAttribute("skipped", String.valueOf(invalid ? unmet - 1 : 0));
          xml.writeAttribute("time", Summary.format(result.outcome().total().seconds()));
          String command =
              result.summary().json().get("command") instanceof JsonPrimitive given
                  ? "Command: " + given.getAsString() + "\n"
                  : "";
          for (Check check : verdict.checks()) {
            xml.writeStartElement("testcase");
            xml.writeAttribute("classname", "multisimple");
            xml.writeAttribute("name", legal(check.name()));
            if (!check.passed()) {
              xml.writeStartElement(
                  !invalid ? "failure" : verdict.reasons().contains(check) ? "error" : "skipped");
              xml.writeAttribute("message", legal(check.finding()));
              // GitLab shows an element's text, and not its message.
              xml.writeCharacters(
                  legal(check.finding() + "\n" + SummaryText.ofFailures(result) + "\n" + command));
            } else {
              xml.writeStartElement("system-out");
              xml.writeCharacters(legal(check.finding() + "\n"));
            }
            xml.writeEndElement();
            xml.writeEndElement();
          }
          xml.writeStartElement("system-out");
          xml.writeCharacters(legal(command + SummaryText.of(result)));
        });
  }
}
