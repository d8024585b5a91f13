package multiverse.roles.proxy.view;

import com.google.common.primitives.Ints;
import java.util.BitSet;

/**
 * The handles that one client has been told of. A large view has a bit for each handle of the
 * scene. Among thousands of small views, such sets would fill the memory and miss the CPU's cache.
 * So a small view is a list, and borrows a set while its client is served.
 */
final class View {
  private static final int MAX_LISTED = 256;
  private static final int SPARE_PLACES = 16;
  private static final BitSet UNOPENED = new BitSet(0);

  private int[] listed = {};
  private boolean isListed = true;
  private BitSet bits = UNOPENED;
  private int size;

  /** Call it before any method but {@link #size}, if another view has had the set since. */
  void open(BitSet shared) {
    if (!isListed && size < MAX_LISTED / 2) {
      listed = bits.stream().toArray();
      isListed = true;
    }
    if (isListed) {
      shared.clear();
      for (int i = 0; i < size; i++) {
        shared.set(listed[i]);
      }
      bits = shared;
    }
  }

  int size() {
    return size;
  }

  /** For reading only. */
  BitSet bits() {
    return bits;
  }

  boolean contains(int handle) {
    return bits.get(handle);
  }

  /** The handle must not be in the view. */
  void add(int handle) {
    if (isListed && size == MAX_LISTED) {
      bits = (BitSet) bits.clone();
      listed = new int[0];
      isListed = false;
    }
    if (isListed) {
      listed = Ints.ensureCapacity(listed, size + 1, SPARE_PLACES);
      listed[size] = handle;
    }
    bits.set(handle);
    size++;
  }

  /** The handle must be in the view. */
  void remove(int handle) {
    bits.clear(handle);
    size--;
    if (isListed) {
      listed[Ints.indexOf(listed, handle)] = listed[size];
    }
  }
}
