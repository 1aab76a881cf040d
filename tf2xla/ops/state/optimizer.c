// The optimisers' updates of a variable and its slots. Inputs are taken by their names in the op's
// signature. Half-precision updates are computed in f32.
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/ops/math/formula.h"
#include "tf2xla/rule/store.h"

static size_t position_of(const Lowering *op, const char *name) {
  size_t index = 0;
  while (index < op->input_count && strcmp(op->signature->input_arg[index]->name, name) != 0)
    index++;
  return index;
}

static bool takes(const Lowering *op, const char *name) {
  return position_of(op, name) < op->input_count;
}

static Value like_variable(Lowering *op, size_t index, Value x) {
  Value variable = read_variable(op, 0);
  require(op, shape_equal(shape_of(x), shape_of(variable)) && type_of(x) == type_attr(op, "T"),
          "%s is %s, but the variable is %s and T is %s", input_name(op, index), shape_text(x),
          shape_text(variable), type_name(type_attr(op, "T")));
  return widen(x);
}

static Value slot(Lowering *op, const char *name) {
  size_t index = position_of(op, name);
  return like_variable(op, index, read_variable(op, index));
}

static Value gradient(Lowering *op) {
  size_t index = position_of(op, takes(op, "delta") ? "delta" : "grad");
  return like_variable(op, index, input(op, index));
}

static Value setting(Lowering *op, const char *name) {
  return widen(input_of_rank(op, position_of(op, name), 0));
}

static Value update(Lowering *op, const char *name, Value value) {
  write_variable(op, position_of(op, name), convert(value, type_attr(op, "T")));
  return value;
}

static void descend(Lowering *op, Value step) {
  update(op, "var", subtract(slot(op, "var"), step));
}

// Moves a slot, a running average, toward `sample`.
static Value average(Lowering *op, const char *name, Value sample, const char *decay) {
  Value old = slot(op, name);
  return update(op, name, add(old, multiply(subtract(sample, old), one_minus(setting(op, decay)))));
}

static Value accumulate(Lowering *op, const char *name, Value sample) {
  return update(op, name, add(slot(op, name), sample));
}

// Moves each element toward zero by `amount`, and no further.
static Value shrink(Value x, Value amount) {
  Value zero = scalar_like(x, 0);
  return multiply(sign(x), maximum(subtract(absolute(x), maximum(amount, zero)), zero));
}

static void descend_proximally(Lowering *op, Value rate) {
  Value moved = subtract(slot(op, "var"), multiply(rate, gradient(op)));
  Value scale = add(scalar_like(rate, 1), multiply(rate, setting(op, "l2")));
  update(op, "var", divide(shrink(moved, multiply(rate, setting(op, "l1"))), scale));
}

static void lower_gradient_descent(Lowering *op) {
  descend(op, multiply(setting(op, "alpha"), gradient(op)));
}

static void lower_proximal_descent(Lowering *op) { descend_proximally(op, setting(op, "alpha")); }

static void lower_momentum(Lowering *op) {
  Value g = gradient(op), momentum = setting(op, "momentum");
  Value velocity = update(op, "accum", add(multiply(slot(op, "accum"), momentum), g));
  if (bool_attr(op, "use_nesterov")) velocity = add(g, multiply(velocity, momentum));
  descend(op, multiply(velocity, setting(op, "lr")));
}

static void lower_keras_momentum(Lowering *op) {
  Value step = multiply(gradient(op), setting(op, "lr")), momentum = setting(op, "momentum");
  Value velocity = update(op, "accum", subtract(multiply(slot(op, "accum"), momentum), step));
  if (bool_attr(op, "use_nesterov")) velocity = subtract(multiply(velocity, momentum), step);
  accumulate(op, "var", velocity);
}

static void lower_adagrad(Lowering *op) {
  Value g = gradient(op);
  if (bool_attr(op, "update_slots")) accumulate(op, "accum", square(g));
  Value root = square_root(slot(op, "accum"));
  if (takes(op, "epsilon")) root = add(root, setting(op, "epsilon"));
  descend(op, divide(multiply(g, setting(op, "lr")), root));
}

static void lower_proximal_adagrad(Lowering *op) {
  Value total = accumulate(op, "accum", square(gradient(op)));
  descend_proximally(op, multiply(setting(op, "lr"), reciprocal_root(total)));
}

static void lower_dual_averaging(Lowering *op) {
  Value g = gradient(op), rate = setting(op, "lr");
  Value steps = convert(setting(op, "global_step"), type_of(g));
  Value sum = accumulate(op, "gradient_accumulator", g);
  Value squares = accumulate(op, "gradient_squared_accumulator", square(g));
  Value scale = add(multiply(multiply(setting(op, "l2"), steps), rate), square_root(squares));
  Value shrunk = shrink(sum, multiply(setting(op, "l1"), steps));
  update(op, "var", negate(divide(multiply(rate, shrunk), scale)));
}

static void lower_adadelta(Lowering *op) {
  Value g = gradient(op), epsilon = setting(op, "epsilon");
  Value squares = add(average(op, "accum", square(g), "rho"), epsilon);
  Value ratio =
      multiply(square_root(add(slot(op, "accum_update"), epsilon)), reciprocal_root(squares));
  Value step = multiply(ratio, g);
  descend(op, multiply(step, setting(op, "lr")));
  average(op, "accum_update", square(step), "rho");
}

static void lower_adam(Lowering *op) {
  Value g = gradient(op), beta1 = setting(op, "beta1");
  Value rate =
      divide(multiply(setting(op, "lr"), square_root(one_minus(setting(op, "beta2_power")))),
             one_minus(setting(op, "beta1_power")));
  Value m = average(op, "m", g, "beta1"), v = average(op, "v", square(g), "beta2");
  if (takes(op, "vhat")) v = update(op, "vhat", maximum(slot(op, "vhat"), v));
  else if (bool_attr(op, "use_nesterov"))
    m = add(multiply(g, one_minus(beta1)), multiply(m, beta1));
  descend(op, divide(multiply(m, rate), add(square_root(v), setting(op, "epsilon"))));
}

static void lower_adamax(Lowering *op) {
  Value g = gradient(op), m = average(op, "m", g, "beta1");
  Value v = update(op, "v", maximum(multiply(setting(op, "beta2"), slot(op, "v")), absolute(g)));
  Value rate = divide(setting(op, "lr"), one_minus(setting(op, "beta1_power")));
  descend(op, multiply(rate, divide(m, add(v, setting(op, "epsilon")))));
}

static void lower_rms_prop(Lowering *op) {
  Value g = gradient(op), spread = average(op, "ms", square(g), "rho");
  if (takes(op, "mg")) spread = subtract(spread, square(average(op, "mg", g, "rho")));
  Value step =
      divide(multiply(g, setting(op, "lr")), square_root(add(spread, setting(op, "epsilon"))));
  descend(op, update(op, "mom", add(multiply(slot(op, "mom"), setting(op, "momentum")), step)));
}

// The step is larger where the gradient has the sign of its running average.
static void lower_sign(Lowering *op) {
  Value g = gradient(op), m = average(op, "m", g, "beta");
  Value agreement = multiply(setting(op, "sign_decay"), multiply(sign(g), sign(m)));
  Value scale = takes(op, "alpha") ? add(setting(op, "alpha"), agreement)
                                   : exponential(multiply(setting(op, "logbase"), agreement));
  descend(op, multiply(multiply(setting(op, "lr"), scale), g));
}

// With multiply_linear_by_lr, `linear` is kept times the rate, so that the rate may be zero.
static void lower_ftrl(Lowering *op) {
  Value g = gradient(op), variable = slot(op, "var"), rate = setting(op, "lr");
  bool is_scaled = bool_attr(op, "multiply_linear_by_lr");
  Value one = scalar_like(g, 1), two = scalar_like(g, 2);
  Value times = is_scaled ? rate : one, over = is_scaled ? one : rate;
  Value exponent = negate(setting(op, "lr_power"));
  Value before = power(slot(op, "accum"), exponent);
  Value after = power(accumulate(op, "accum", square(g)), exponent);
  if (takes(op, "l2_shrinkage"))
    g = add(g, multiply(multiply(two, setting(op, "l2_shrinkage")), variable));
  Value pull = multiply(divide(subtract(after, before), over), variable);
  Value linear = accumulate(op, "linear", subtract(multiply(g, times), pull));
  Value l1 = multiply(setting(op, "l1"), times);
  Value quadratic = add(divide(after, over), multiply(multiply(two, setting(op, "l2")), times));
  Value moved = divide(subtract(multiply(l1, sign(linear)), linear), quadratic);
  update(op, "var", choose(greater(absolute(linear), l1), moved, scalar_like(g, 0)));
}

const LoweringRule optimizer_rules[] = {
    {"ResourceApplyAdaMax", lower_adamax, FLOATING},
    {"ResourceApplyAdadelta", lower_adadelta, FLOATING | COMPLEX},
    {"ResourceApplyAdagrad", lower_adagrad, FLOATING | COMPLEX},
    {"ResourceApplyAdagradDA", lower_dual_averaging, FLOATING},
    {"ResourceApplyAdagradV2", lower_adagrad, FLOATING | COMPLEX},
    {"ResourceApplyAdam", lower_adam, FLOATING | COMPLEX},
    {"ResourceApplyAdamWithAmsgrad", lower_adam, FLOATING},
    {"ResourceApplyAddSign", lower_sign, FLOATING},
    {"ResourceApplyCenteredRMSProp", lower_rms_prop, FLOATING | COMPLEX},
    {"ResourceApplyFtrl", lower_ftrl, FLOATING},
    {"ResourceApplyFtrlV2", lower_ftrl, FLOATING},
    {"ResourceApplyGradientDescent", lower_gradient_descent, FLOATING | COMPLEX},
    {"ResourceApplyKerasMomentum", lower_keras_momentum, FLOATING | COMPLEX},
    {"ResourceApplyMomentum", lower_momentum, FLOATING | COMPLEX},
    {"ResourceApplyPowerSign", lower_sign, FLOATING},
    {"ResourceApplyProximalAdagrad", lower_proximal_adagrad, FLOATING},
    {"ResourceApplyProximalGradientDescent", lower_proximal_descent, FLOATING},
    {"ResourceApplyRMSProp", lower_rms_prop, FLOATING | COMPLEX},
    {0},
};
