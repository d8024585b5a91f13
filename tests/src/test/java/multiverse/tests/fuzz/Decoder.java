package multiverse.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** What is fuzzed. Each takes any bytes, and throws only if the product has done wrong. */
interface Decoder {
  void decode(byte[] input) throws Exception;

  /** Good inputs, from which the fuzzer starts. */
  List<byte[]> seeds() throws IOException;

  static List<byte[]> utf8(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
  }
}
