package multiverse.script;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.python.antlr.PythonTree;
import org.python.antlr.Visitor;
import org.python.antlr.ast.Str;
import org.python.core.PyString;
import org.python.core.PyUnicode;

/**
 * Makes "é" mean u"é". Python 2 would keep its bytes, and Java would take each for a character.
 * Literals in ASCII, and those marked b, stay as they are.
 */
final class TextLiterals extends Visitor {
  private final Charset charset;

  private TextLiterals(Charset charset) {
    this.charset = charset;
  }

  static void decode(PythonTree tree, String encoding) {
    Trees.walk(tree, new TextLiterals(Charset.forName(encoding)));
  }

  @Override
  public Object visitStr(Str literal) {
    PyString value = (PyString) literal.getInternalS();
    boolean markedBytes = Character.toLowerCase(literal.getText().charAt(0)) == 'b';
    if (value instanceof PyUnicode
        || markedBytes
        || value.getString().chars().allMatch(c -> c < 0x80)) {
      return literal;
    }
    try {
      literal.setS(
          new PyUnicode(charset.newDecoder().decode(ByteBuffer.wrap(value.toBytes())).toString()));
      return literal;
    } catch (CharacterCodingException notText) {
      return literal;
    }
  }
}
