package multiverse.cluster.messages;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Cuts a world manager's block numbers into messages that the bus can carry. A block's key decides
 * its message, so each says which blocks are empty even if another is lost.
 */
public final class BlockAnnouncements {
  /** At most 35 bytes each, so a message stays far below the bus's 1 MB. */
  private static final int BLOCKS_PER_MESSAGE = 5000;

  private BlockAnnouncements() {}

  public static List<BlockNumbers> of(String managerId, Map<BlockKey, Long> numbers) {
    int parts = 1 + numbers.size() / BLOCKS_PER_MESSAGE;
    List<BlockNumbers.Builder> messages =
        IntStream.range(0, parts)
            .mapToObj(
                index ->
                    BlockNumbers.newBuilder().setManager(managerId).setParts(parts).setIndex(index))
            .toList();
    numbers.forEach(
        (block, number) ->
            messages.get(indexOf(block, parts)).addBlocks(block.toWire()).addNumbers(number));
    return messages.stream().map(BlockNumbers.Builder::build).toList();
  }

  /** True if the block is either in this message or empty. */
  public static boolean covers(BlockNumbers message, BlockKey block) {
    return message.getParts() <= 1 || indexOf(block, message.getParts()) == message.getIndex();
  }

  private static int indexOf(BlockKey block, int parts) {
    return Math.floorMod(block.hashCode(), parts);
  }
}
