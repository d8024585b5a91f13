package multiverse.script;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarEntry;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.python.core.PyJavaPackage;
import org.python.core.PyList;
import org.python.core.packagecache.SysPackageManager;

/**
 * Finds Java's packages when a script asks for them. Jython's own index reads every class of the
 * JDK at each start, which takes two seconds and keeps 140 MB resident; and without an index,
 * {@code from package import *} yields nothing.
 */
final class JavaPackages extends SysPackageManager {
  private final ClassLoader loader = ClassLoader.getSystemClassLoader();
  private final Map<String, Module> modulesByPackage = new HashMap<>();

  /** Thousands of bots run the same imports. */
  private final Set<String> listed = ConcurrentHashMap.newKeySet();

  JavaPackages() {
    super(null, new Properties());
    for (Module module : ModuleLayer.boot().modules()) {
      module.getPackages().forEach(name -> modulesByPackage.put(name, module));
    }
  }

  @Override
  public boolean packageExists(@Nullable String parent, String name) {
    String full = parent == null || parent.isEmpty() ? name : parent + "." + name;
    String prefix = full + ".";
    return modulesByPackage.containsKey(full)
        || modulesByPackage.keySet().stream().anyMatch(known -> known.startsWith(prefix))
        || loader.getResource(folderOf(full)) != null
        || super.packageExists(parent, name);
  }

  @Override
  public PyList doDir(PyJavaPackage javaPackage, boolean instantiate, boolean excludePackages) {
    if (!listed.contains(javaPackage.__name__)) {
      addClasses(javaPackage);
      listed.add(javaPackage.__name__);
    }
    return super.doDir(javaPackage, instantiate, excludePackages);
  }

  private void addClasses(PyJavaPackage javaPackage) {
    String folder = folderOf(javaPackage.__name__);
    try {
      List<String> classes = new ArrayList<>();
      for (String file : filesOf(javaPackage.__name__)) {
        if (file.matches("\\w+\\.class") && isPublic(folder + file)) {
          classes.add(file.replace(".class", ""));
        }
      }
      javaPackage.addPlaceholders(classes);
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("cannot list the package " + javaPackage.__name__, e);
    }
  }

  private List<String> filesOf(String packageName) throws IOException, URISyntaxException {
    String folder = folderOf(packageName);
    Module module = modulesByPackage.get(packageName);
    if (module != null) {
      return filesIn(new URI("jrt:/" + module.getName() + "/" + folder));
    }
    List<String> files = new ArrayList<>();
    for (URL place : Collections.list(loader.getResources(folder))) {
      if (place.openConnection() instanceof JarURLConnection jar) {
        jar.getJarFile().stream()
            .map(JarEntry::getName)
            .filter(entry -> entry.startsWith(folder))
            .forEach(entry -> files.add(entry.substring(folder.length())));
      } else {
        files.addAll(filesIn(place.toURI()));
      }
    }
    return files;
  }

  private static List<String> filesIn(URI folder) throws IOException {
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  private boolean isPublic(String classFile) throws IOException {
    try (InputStream bytes = loader.getResourceAsStream(classFile)) {
      int access = bytes == null ? -1 : checkAccess(bytes);
      return access != -1 && Modifier.isPublic(access);
    }
  }

  private static String folderOf(String packageName) {
    return packageName.replace('.', '/') + "/";
  }
}
