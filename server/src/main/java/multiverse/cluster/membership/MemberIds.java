package multiverse.cluster.membership;

import com.google.common.hash.Hashing;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import multiverse.cluster.messages.Member;
import multiverse.platform.role.RoleContext;

/** A member's id is its name and a suffix that is new at each start. */
public final class MemberIds {
  private MemberIds() {}

  public static String fresh(RoleContext context) {
    return context.name() + "-" + Long.toHexString(context.random().nextLong());
  }

  public static String nameOf(String id) {
    int dash = id.indexOf('-');
    return dash < 0 ? id : id.substring(0, dash);
  }

  /**
   * Picks a member for a key by rendezvous hashing of names, so that a member who comes or goes
   * changes only its own share.
   */
  public static Member pick(List<Member> members, long key) {
    return Collections.max(
        members,
        Comparator.comparingLong(
            member ->
                Hashing.murmur3_128()
                    .newHasher()
                    .putLong(key)
                    .putUnencodedChars(member.getName())
                    .hash()
                    .asLong()));
  }
}
