package multiverse.simpleclient.runner;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.concurrent.ThreadLocalRandom;
import multiverse.settings.Folders;
import multiverse.simpleclient.bot.Account;

/**
 * A block of accounts that no other run is using. Runs that share a var folder lock one file each,
 * and meet the same characters next time. A file's block is drawn at random, which keeps other
 * machines apart.
 */
public final class AccountLease implements AutoCloseable {
  /** Four digits of base 36, which end the characters' names. Classic accounts lie below them. */
  private static final int FIRST_BLOCK = 36 * 36 * 36;

  private static final int END_BLOCK = 36 * FIRST_BLOCK;

  private final FileChannel file;
  private final int block;

  private AccountLease(FileChannel file) throws IOException {
    this.file = file;
    ByteBuffer stored = ByteBuffer.allocate(Integer.BYTES);
    if (file.read(stored, 0) < Integer.BYTES) {
      file.write(
          stored.clear().putInt(ThreadLocalRandom.current().nextInt(FIRST_BLOCK, END_BLOCK)).flip(),
          0);
    }
    block = stored.getInt(0);
  }

  public static AccountLease take() throws IOException {
    Path folder = Files.createDirectories(Folders.var().resolve("accounts"));
    for (int number = 1; ; number++) {
      FileChannel file =
          FileChannel.open(
              folder.resolve(number + ".lease"),
              StandardOpenOption.CREATE,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE);
      if (file.tryLock() != null) {
        return new AccountLease(file);
      }
      file.close();
    }
  }

  /** The first of a block that no run has used, drawn from two billion that are never leased. */
  public static long firstFreshAccount() {
    long lowest = 36L * END_BLOCK;
    return new SecureRandom().nextLong(lowest, 36 * lowest) * Account.BLOCK_SIZE + 1;
  }

  public long firstAccount() {
    return (long) block * Account.BLOCK_SIZE + 1;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
