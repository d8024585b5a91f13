package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.ints.IntArrays;

/**
 * The entries of a list that matter to the viewer being served, as indexes. They are picked without
 * a branch for each, for the reason that {@link HandleSet} gives.
 */
final class Selection {
  private int[] indexes = new int[0];
  private int size;

  /** Those of the viewer's unread changes that are about an entity in its view. */
  void selectInView(ChangeList handles, Viewer viewer) {
    int[] ids = handles.ids.elements();
    int first = handles.firstUnread(viewer.servedVersion);
    int end = handles.size();
    HandleSet inView = viewer.inView;
    restart(end - first);
    int count = 0;
    for (int i = first; i < end; i++) {
      indexes[count] = i;
      count += inView.count(ids[i]);
    }
    size = count;
  }

  /** Empties it, and makes room for this many calls of {@link #add}. */
  void restart(int capacity) {
    indexes = IntArrays.grow(indexes, capacity, 0);
    size = 0;
  }

  /** Adds the index if {@code times} is 1, and not if it is 0. */
  void add(int index, int times) {
    indexes[size] = index;
    size += times;
  }

  int size() {
    return size;
  }

  int get(int position) {
    return indexes[position];
  }
}
