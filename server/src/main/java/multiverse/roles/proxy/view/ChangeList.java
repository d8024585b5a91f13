package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/** Numbers of things that have changed, each with the scene's version at the time, oldest first. */
final class ChangeList {
  private final LongArrayList versions = new LongArrayList();
  final IntArrayList ids = new IntArrayList();

  void add(long version, int id) {
    versions.add(version);
    ids.add(id);
  }

  /** The last change counts as made at this later version. */
  void postponeLast(long version) {
    versions.set(size() - 1, version);
  }

  int size() {
    return ids.size();
  }

  long versionAt(int index) {
    return versions.getLong(index);
  }

  /** The index of the first change after that version, or the size. No two share a version. */
  int firstAfter(long version) {
    int found = Arrays.binarySearch(versions.elements(), 0, size(), version);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** The same, for a reader who goes on to the end, which is usually near. */
  int firstUnread(long version) {
    long[] all = versions.elements();
    int index = size();
    while (index > 0 && all[index - 1] > version) {
      index--;
    }
    return index;
  }

  /** For a list of handles. It is the size if the viewer has had all that it sees. */
  int firstUnreadInView(Viewer viewer) {
    int index = firstUnread(viewer.servedVersion);
    while (index < size() && !viewer.inView.contains(ids.getInt(index))) {
      index++;
    }
    return index;
  }

  void dropFirst(int count) {
    versions.removeElements(0, count);
    ids.removeElements(0, count);
  }
}
