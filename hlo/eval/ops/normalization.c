// Batch normalisation, in double precision, one feature at a time.
#include <math.h>

#include "hlo/eval/ops/handlers.h"

// Arrays with the operand's dimensions are held as [feature, the rest...].
typedef struct {
  Step *step;
  Ints order;
  size_t features, length;
  Array result;
  double epsilon;
} Batch;

static Batch batch_of(Step *step) {
  Arena *arena = step_scratch(step);
  Array operand = step_operand(step, 0);
  Ints axis = INTS(hlo_int(step->instruction, ATTR_FEATURE_INDEX));
  Ints order = ints_join(arena, axis, ints_except(arena, operand.dims.count, axis));
  size_t features = array_dim(operand, (size_t)axis.items[0]);
  return (Batch){step,
                 order,
                 features,
                 operand.count / features,
                 array_new(arena, TYPE_F64, ints_pick(arena, operand.dims, order)),
                 hlo_get(step->instruction, ATTR_EPSILON).real};
}

static const double *rows_of(const Batch *batch, size_t operand) {
  Step *step = batch->step;
  Array rows =
      array_arranged(step_scratch(step), step_operand(step, operand), batch->order, TYPE_F64);
  return (const double *)rows.data;
}

static double statistic(const Batch *batch, size_t operand, size_t feature) {
  Array values = step_operand(batch->step, operand);
  return element_load_double(values.type, array_at(values, feature));
}

static void set_statistic(const Batch *batch, size_t output, size_t feature, double value) {
  Array values = step_output(batch->step, output);
  element_store_double(values.type, array_at(values, feature), value);
}

static bool finish(const Batch *batch) {
  array_unarrange(step_scratch(batch->step), step_output(batch->step, 0), batch->result,
                  batch->order);
  return true;
}

// Operands 1 and 2 are the scale and the offset.
static void normalize(const Batch *batch, const double *rows, size_t feature, double mean,
                      double variance) {
  double scale = statistic(batch, 1, feature), offset = statistic(batch, 2, feature);
  double deviation = sqrt(variance + batch->epsilon), *result = (double *)batch->result.data;
  for (size_t i = feature * batch->length; i < (feature + 1) * batch->length; i++)
    result[i] = (rows[i] - mean) / deviation * scale + offset;
}

bool eval_batch_norm_inference(Step *step) {
  Batch batch = batch_of(step);
  const double *rows = rows_of(&batch, 0);
  for (size_t feature = 0; feature < batch.features; feature++)
    normalize(&batch, rows, feature, statistic(&batch, 3, feature), statistic(&batch, 4, feature));
  return finish(&batch);
}

bool eval_batch_norm_training(Step *step) {
  Batch batch = batch_of(step);
  const double *rows = rows_of(&batch, 0);
  for (size_t feature = 0; feature < batch.features; feature++) {
    const double *row = rows + feature * batch.length;
    double mean = 0, variance = 0;
    for (size_t i = 0; i < batch.length; i++) mean += row[i];
    mean /= (double)batch.length;
    for (size_t i = 0; i < batch.length; i++) variance += (row[i] - mean) * (row[i] - mean);
    variance /= (double)batch.length;
    normalize(&batch, rows, feature, mean, variance);
    set_statistic(&batch, 1, feature, mean);
    set_statistic(&batch, 2, feature, variance);
  }
  return finish(&batch);
}

// The operands are x, scale, mean, variance and the gradient of the result.
bool eval_batch_norm_grad(Step *step) {
  Batch batch = batch_of(step);
  const double *x = rows_of(&batch, 0), *gradient = rows_of(&batch, 4);
  double *result = (double *)batch.result.data, count = (double)batch.length;
  for (size_t feature = 0; feature < batch.features; feature++) {
    size_t first = feature * batch.length, end = first + batch.length;
    double mean = statistic(&batch, 2, feature), scale = statistic(&batch, 1, feature);
    double variance = statistic(&batch, 3, feature) + batch.epsilon, sum = 0, moment = 0;
    for (size_t i = first; i < end; i++) sum += gradient[i], moment += gradient[i] * (x[i] - mean);
    for (size_t i = first; i < end; i++)
      result[i] = scale / sqrt(variance) *
                  (gradient[i] - sum / count - (x[i] - mean) * moment / count / variance);
    set_statistic(&batch, 1, feature, moment / sqrt(variance));
    set_statistic(&batch, 2, feature, sum);
  }
  return finish(&batch);
}
