package multiverse.roles.proxy.view;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandleSetTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 64, 65, 1000})
  void itAgreesWithASortedSet(int limit) {
    Random random = new Random(limit);
    List<HandleSet> sets = List.of(new HandleSet(), new HandleSet());
    List<Set<Integer>> models = List.of(new TreeSet<>(), new TreeSet<>());
    HandleSet common = new HandleSet();
    Set<Integer> commonBefore = Set.of();
    for (int step = 0; step < 2000; step++) {
      int one = random.nextInt(2);
      HandleSet set = sets.get(one);
      Set<Integer> model = models.get(one);
      // The two differ in length.
      int handle = random.nextInt(limit * (1 + one));
      assertThat(set.contains(handle)).isEqualTo(model.contains(handle));
      if (random.nextInt(3) == 0) {
        set.remove(handle);
        model.remove(handle);
      } else {
        set.add(handle);
        model.add(handle);
      }
      assertThat(set.size()).isEqualTo(model.size());

      List<Integer> own = new ArrayList<>();
      set.forEachNotIn(sets.get(1 - one), own::add);
      assertThat(own).isEqualTo(List.copyOf(Sets.difference(model, models.get(1 - one))));

      Set<Integer> shared = Sets.intersection(model, models.get(1 - one)).immutableCopy();
      assertThat(common.setToCommon(set, sets.get(1 - one))).isEqualTo(shared.equals(commonBefore));
      List<Integer> listed = new ArrayList<>();
      common.forEach(listed::add);
      assertThat(listed).isEqualTo(List.copyOf(shared)).hasSize(common.size());
      commonBefore = shared;
    }
  }
}
