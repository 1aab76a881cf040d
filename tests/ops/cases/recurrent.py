"""The fused LSTM and GRU ops, with their gradients."""
from recording import case, exactly, nan, normal, raw

LSTM_INPUTS = ["x", "cs_prev", "h_prev", "w", "wci", "wcf", "wco", "b"]
STATES = ["i", "cs", "f", "o", "ci", "co", "h"]


def lstm_inputs(*time, dtype="f32"):
    shapes = [*time, 2, 3], [2, 2], [2, 2], [5, 8], [2], [2], [2], [8]
    return [normal(*shape, dtype=dtype) for shape in shapes]


def cell(use_peephole, **attrs):
    def build(*inputs):
        given = dict(zip(LSTM_INPUTS, inputs), use_peephole=use_peephole)
        y = raw.LSTMBlockCell(**given, **attrs)
        return [y, raw.LSTMBlockCellGrad(**given, **dict(zip(STATES[:-1], y)), cs_grad=y.ci, h_grad=y.o)]
    return build


def sequence(forward, gradient, steps, use_peephole, **attrs):
    def build(length, *inputs):
        given = dict(zip(LSTM_INPUTS, inputs), seq_len_max=length, use_peephole=use_peephole)
        y = forward(**given, **attrs)
        # Past the length, TensorFlow only clears cs and h.
        states = [y.cs, y.h] + [state[:steps] for state in y]
        return [states, gradient(**given, **dict(zip(STATES, y)), cs_grad=y.h, h_grad=y.cs)]
    return build


case("LSTMBlockCell_defaults", cell(False), *lstm_inputs())
case("LSTMBlockCell_peephole", cell(True, forget_bias=0.3, cell_clip=0.5), *lstm_inputs())
case("LSTMBlockCell_unclipped_f16", cell(True, cell_clip=-1), *lstm_inputs(dtype="f16"), slack=2)
for forward, gradient in (raw.BlockLSTM, raw.BlockLSTMGrad), (raw.BlockLSTMV2, raw.BlockLSTMGradV2):
    case(f"{forward.__name__}_whole", sequence(forward, gradient, 3, False), exactly(3, "s64"), *lstm_inputs(3))
    case(f"{forward.__name__}_short_peephole", sequence(forward, gradient, 2, True, cell_clip=0.5), exactly(2, "s64"),
         *lstm_inputs(4))


def gru(*inputs):
    given = dict(zip(["x", "h_prev", "w_ru", "w_c", "b_ru", "b_c"], inputs))
    y = raw.GRUBlockCell(**given)
    return [y, raw.GRUBlockCellGrad(**given, r=y.r, u=y.u, c=y.c, d_h=y.h)]


case("GRUBlockCell", gru, normal(2, 4), normal(2, 3), normal(7, 6), normal(7, 3), normal(6), normal(3))
case("LSTMBlockCell_clips_nan", cell(False, cell_clip=0.5), normal(2, 3), exactly([[nan, 9], [-9, 0]]),
     *lstm_inputs()[2:])
