package multiverse.app.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import multiverse.app.check.TestResult.Outcome;
import multiverse.xml.XmlFile;

/** Writes the results as JUnit XML. */
final class JUnitReport {
  private JUnitReport() {}

  static void write(Path file, String world, List<TestResult> results) throws IOException {
    XmlFile.write(
        file,
        xml -> {
          xml.writeStartElement("testsuite");
          xml.writeAttribute("name", XmlFile.legal(world));
          xml.writeAttribute("tests", "" + results.size());
          xml.writeAttribute("failures", "" + TestResult.count(results, Outcome.FAILED));
          xml.writeAttribute("errors", "" + TestResult.count(results, Outcome.ERROR));
          xml.writeAttribute("skipped", "" + TestResult.count(results, Outcome.SKIPPED));
          xml.writeAttribute("time", time(results.stream().mapToDouble(TestResult::seconds).sum()));
          for (TestResult result : results) {
            writeCase(xml, result);
          }
        });
  }

  private static void writeCase(XMLStreamWriter xml, TestResult result) throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute(
        "classname", XmlFile.legal(result.file().replaceFirst("\\.py$", "").replace('/', '.')));
    xml.writeAttribute("name", XmlFile.legal(result.name()));
    xml.writeAttribute("time", time(result.seconds()));
    if (result.outcome() != Outcome.PASSED) {
      xml.writeStartElement(
          switch (result.outcome()) {
            case FAILED -> "failure";
            case SKIPPED -> "skipped";
            default -> "error";
          });
      xml.writeAttribute("message", XmlFile.legal(result.problem().lines().findFirst().orElse("")));
      xml.writeCharacters(XmlFile.legal(result.problem()));
      xml.writeEndElement();
    }
    if (!result.log().isEmpty()) {
      xml.writeStartElement("system-out");
      xml.writeCharacters(XmlFile.legal(String.join("\n", result.log())));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static String time(double seconds) {
    return String.format(Locale.ROOT, "%.3f", seconds);
  }
}
