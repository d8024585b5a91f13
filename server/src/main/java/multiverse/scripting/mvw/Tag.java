package multiverse.scripting.mvw;

import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import multiverse.settings.SettingException;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** An XML element that knows its file and line. What is wrong with it throws SettingException. */
record Tag(String name, String place, Map<String, String> attributes, List<Tag> children) {

  /** A DOCTYPE is refused, so no entity can be declared, let alone fetched. */
  static Tag read(Path file) {
    TreeBuilder tree = new TreeBuilder(file);
    try (InputStream in = Files.newInputStream(file)) {
      SAXParserFactory parsers = SAXParserFactory.newDefaultInstance();
      parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      parsers.newSAXParser().parse(in, tree);
      return tree.open.getFirst().children.get(0);
    } catch (NoSuchFileException e) {
      throw new SettingException(file + ": no such file");
    } catch (SAXParseException e) {
      throw new SettingException(file + ":" + e.getLineNumber() + ": " + e.getMessage());
    } catch (IOException | SAXException | ParserConfigurationException e) {
      throw new SettingException(file + ": cannot be read: " + e.getMessage());
    }
  }

  List<Tag> all(String childName) {
    return children.stream().filter(child -> child.name.equals(childName)).toList();
  }

  Optional<Tag> find(String childName) {
    return all(childName).stream().findFirst();
  }

  Tag child(String childName) {
    return find(childName).orElseThrow(() -> fault(name + " has no " + childName));
  }

  String text(String attribute) {
    String value = attributes.get(attribute);
    if (value == null) {
      throw fault(name + " has no " + attribute);
    }
    return value;
  }

  double number(String attribute) {
    Double value = Doubles.tryParse(text(attribute).strip());
    if (value == null || !Double.isFinite(value)) {
      throw fault(attribute + "=\"" + text(attribute) + "\" is not a number");
    }
    return value;
  }

  /** For attributes that may be left out, and are never negative. */
  double amount(String attribute, double fallback, double max) {
    double value = attributes.containsKey(attribute) ? number(attribute) : fallback;
    if (value < 0 || value > max) {
      throw fault("%s=\"%s\" is not from 0 to %.0f".formatted(attribute, text(attribute), max));
    }
    return value;
  }

  SettingException fault(@Nullable String cause) {
    return new SettingException(place + ": " + cause);
  }

  private static final class TreeBuilder extends DefaultHandler {
    final Deque<Tag> open = new ArrayDeque<>(List.of(new Tag("", "", Map.of(), new ArrayList<>())));
    private final Path file;
    private @Nullable Locator locator;

    TreeBuilder(Path file) {
      this.file = file;
    }

    @Override
    public void setDocumentLocator(Locator locator) {
      this.locator = locator;
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes found) {
      Map<String, String> attributes = new HashMap<>();
      for (int i = 0; i < found.getLength(); i++) {
        attributes.put(found.getQName(i), found.getValue(i));
      }
      String place = locator == null ? file.toString() : file + ":" + locator.getLineNumber();
      Tag tag = new Tag(name, place, attributes, new ArrayList<>());
      open.getFirst().children.add(tag);
      open.push(tag);
    }

    @Override
    public void endElement(String uri, String localName, String name) {
      open.pop();
    }
  }
}
