"""Matrix products, Einsum and Cross."""
import tensorflow as tf
from recording import COMPLEX, FLOATS, INTEGERS, case, normal, raw, some, through_xla, v1
from tensorflow.compiler.tf2xla.python import xla
from typed import each_type, op, small

PRODUCTS, BOTH = FLOATS + COMPLEX + ["s32", "s64"], [(a, b) for a in (False, True) for b in (False, True)]


def einsum(equation):
    return lambda *xs: raw.Einsum(inputs=[v1.placeholder_with_default(x, None) for x in xs], equation=equation)


each_type("MatMul", op("MatMul"), PRODUCTS + ["u8", "u16", "u32", "u64"], small(2, 3), small(3, 2),
          no_kernel=["u8", "u16", "u32", "u64"])
case("MatMul_transposed", lambda x, y: [op("MatMul", transpose_a=a, transpose_b=b)(x, y) for a, b in BOTH],
     normal(2, 2), normal(2, 2))
case("MatMul_empty", op("MatMul"), normal(2, 0), normal(0, 3))
case("SparseMatMul", op("SparseMatMul", transpose_a=True, b_is_sparse=True), normal(3, 2, dtype="bf16"), normal(3, 4))
case("BatchMatMul", lambda x, y: [op("BatchMatMul", adj_x=a, adj_y=b)(x, y) for a, b in BOTH],
     *[normal(2, 2, 2, dtype="c64")] * 2)
each_type("BatchMatMulV2", op("BatchMatMulV2"), PRODUCTS + ["s16"], small(2, 1, 1, 3), small(2, 3, 2))
case("BatchMatMulV3", op("BatchMatMulV3", Tout=tf.int32), some("s8", 2, 2, 3), some("u8", 3, 2))
each_type("Cross", op("Cross"), INTEGERS + FLOATS, small(2, 3), small(2, 3))

each_type("Einsum", einsum("bij,bjk->kbi"), PRODUCTS, small(2, 1, 3), small(2, 3, 2))
for equation, *shapes in [
        ("ijk->kj", (2, 3, 4)), ("ii->", (3, 3)), ("iji->ji", (2, 3, 2)), ("ij->iji", (2, 3)),
        ("...i->i...", (2, 3, 4)), ("->", ()),
        ("i,j->ji", (2,), (3,)), (",i->i", (), (3,)), ("ab,cd->a", (2, 3), (3, 2)),
        ("iij,jkk->ik", (2, 2, 3), (3, 2, 2)),
        ("...ij,...jk->...ik", (2, 1, 2, 3), (3, 3, 2)), ("i...,...i->...", (3, 1, 2), (4, 1, 3)),
        ("ij,jk->ik", (2, 0), (0, 3))]:
    case(f"Einsum {equation}", einsum(equation), *[normal(*shape) for shape in shapes])
case("Einsum_of_wrong_rank", einsum("ij->i"), normal(2), refused="does not fit operand 0")
for name, equation, words in ("unknown_label", b"i->j", "label 'j'"), ("no_arrow", b"i", 'lacks "->"'):
    case(f"Einsum_with_{name}", einsum("i->i"), normal(2), refused=words,
         edit=lambda graph: setattr(graph.node[-1].attr["equation"], "s", equation))


def contraction(a, b):
    return xla.einsum(a, b, equation="ab,cb->ca")


case("XlaEinsum", contraction, normal(2, 3), normal(4, 3), reference=through_xla(contraction))
