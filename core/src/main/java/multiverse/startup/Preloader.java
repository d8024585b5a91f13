package multiverse.startup;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.commons.lang3.StringUtils;

/**
 * Runs the main class that its first argument names, for a trial whose classes the JVM archives. It
 * first loads those that the trial never reaches, but a cluster or a first login does.
 */
final class Preloader {
  private static final List<String> FOLDERS =
      List.of(
          "multiverse/",
          "com/google/protobuf/",
          "io/nats/client/",
          "org/jdbi/v3/core/",
          "org/postgresql/core/",
          "org/postgresql/jdbc/");

  private Preloader() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    for (String path :
        StringUtils.split(System.getProperty("java.class.path"), File.pathSeparator)) {
      try (JarFile jar = new JarFile(path)) {
        jar.stream()
            .map(JarEntry::getName)
            .filter(file -> file.endsWith(".class") && FOLDERS.stream().anyMatch(file::startsWith))
            .forEach(file -> load(StringUtils.substringBeforeLast(file, ".").replace('/', '.')));
      }
    }
    Method main = Class.forName(arguments[0]).getMethod("main", String[].class);
    main.setAccessible(true);
    main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
  }

  private static void load(String name) {
    try {
      Class.forName(name, /* initialize= */ false, ClassLoader.getSystemClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      System.out.println("Not archived: " + e);
    }
  }
}
