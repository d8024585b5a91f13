package multiverse.roles.proxy.view;

import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * A set of handles, as bits. Unlike {@link java.util.BitSet}, it answers without a branch. A flush
 * asks about a hundred handles, whose answers the CPU cannot predict, from memory that is not in
 * its cache. Without branches, it fetches them all at once.
 */
final class HandleSet {
  private long[] words = new long[0];
  private int size;

  int size() {
    return size;
  }

  /** 1 if it has the handle, and otherwise 0. */
  int count(int handle) {
    return (int) (word(handle >>> 6) >>> handle) & 1;
  }

  boolean contains(int handle) {
    return count(handle) == 1;
  }

  void add(int handle) {
    int index = handle >>> 6;
    if (index >= words.length) {
      words = Arrays.copyOf(words, index + 1 + index / 8);
    }
    size += 1 - count(handle);
    words[index] |= 1L << handle;
  }

  void remove(int handle) {
    if (contains(handle)) {
      size--;
      words[handle >>> 6] &= ~(1L << handle);
    }
  }

  void clear() {
    Arrays.fill(words, 0);
    size = 0;
  }

  /** Visits its handles that the other lacks, in order. */
  void forEachNotIn(HandleSet other, IntConsumer visitor) {
    for (int i = 0; i < words.length; i++) {
      forEachIn(i, words[i] & ~other.word(i), visitor);
    }
  }

  void forEach(IntConsumer visitor) {
    for (int i = 0; i < words.length; i++) {
      forEachIn(i, words[i], visitor);
    }
  }

  /** Becomes what the two have in common, and returns true if it was that already. */
  boolean setToCommon(HandleSet first, HandleSet second) {
    if (words.length < first.words.length) {
      words = Arrays.copyOf(words, first.words.length);
    }
    long changedBits = 0;
    size = 0;
    for (int i = 0; i < words.length; i++) {
      long common = first.word(i) & second.word(i);
      changedBits |= common ^ words[i];
      words[i] = common;
      size += Long.bitCount(common);
    }
    return changedBits == 0;
  }

  private long word(int index) {
    return index < words.length ? words[index] : 0;
  }

  private static void forEachIn(int index, long word, IntConsumer visitor) {
    for (long rest = word; rest != 0; rest &= rest - 1) {
      visitor.accept(index * Long.SIZE + Long.numberOfTrailingZeros(rest));
    }
  }
}
