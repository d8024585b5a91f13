package multiverse.edge.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.webjars.WebJarVersionLocator;

/** The browser client's files, from our jar and, under /lib/NAME/, from webjars. Thread-safe. */
final class Assets {
  /** A file, and the tag by which a browser knows that it has it already. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Asset(byte[] bytes, String contentType, String entityTag) {}

  /** No part starts with a dot, so no path leads out of the folders that are served. */
  private static final Pattern PATH =
      Pattern.compile("(?:/lib/(three|pbf))?((?:/\\w[\\w.-]*){1,8}\\.(html|css|js|svg))");

  private static final Map<String, String> CONTENT_TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");

  private final WebJarVersionLocator webjars = new WebJarVersionLocator();
  private final Map<String, Asset> loaded = new ConcurrentHashMap<>();
  private final String securityPolicy;

  /** Reads the page, so call it off the event loops. */
  Assets() {
    String page = new String(Objects.requireNonNull(find("/")).bytes(), UTF_8);
    // An import map must be inline, so it is allowed by its hash. HTML parsers drop carriage
    // returns.
    String importMap =
        StringUtils.substringBetween(page, "<script type=\"importmap\">", "</script>")
            .replace("\r", "");
    String hash =
        Base64.getEncoder().encodeToString(Hashing.sha256().hashString(importMap, UTF_8).asBytes());
    securityPolicy =
        "default-src 'none'; script-src 'self' 'sha256-"
            + hash
            + "'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  }

  String securityPolicy() {
    return securityPolicy;
  }

  /** May read a jar, so call it off the event loops. */
  @Nullable Asset find(String path) {
    return loaded.computeIfAbsent(path.equals("/") ? "/index.html" : path, this::load);
  }

  private @Nullable Asset load(String path) {
    Matcher parts = PATH.matcher(path);
    if (!parts.matches()) {
      return null;
    }
    String resource =
        parts.group(1) == null
            ? "web" + path
            : webjars.fullPath(parts.group(1), parts.group(2).substring(1));
    URL url = resource == null ? null : Assets.class.getClassLoader().getResource(resource);
    if (url == null) {
      return null;
    }
    try {
      byte[] bytes = Resources.toByteArray(url);
      return new Asset(
          bytes,
          Objects.requireNonNull(CONTENT_TYPES.get(parts.group(3))),
          "\"" + Hashing.murmur3_128().hashBytes(bytes) + "\"");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
