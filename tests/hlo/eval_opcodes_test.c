// Runs the modules of testdata/eval.
#include "tests/support/eval_cases.h"
#include "tests/support/fixture.h"

static void check_family(Context *context, const char *name) {
  HloModule *module = eval_cases(context, name, NULL);
  Literals results;
  hlo_run(context->arena, module, (RunRequest){0}, &results);
  assert_nothing_reported(context);
  assert_eval_cases(module, results);
}

#define FAMILY(name)                                                                               \
  static void name(void **state) { check_family(*state, #name); }

FAMILY(integers)
FAMILY(reals)
FAMILY(conversions)
FAMILY(movement)
FAMILY(indexing)
FAMILY(reductions)
FAMILY(products)
FAMILY(numerics)
FAMILY(random_bits)
FAMILY(control)
FAMILY(dynamic)
FAMILY(uncommon)

int main(void) {
  return RUN_TESTS(TEST(integers), TEST(reals), TEST(conversions), TEST(movement), TEST(indexing),
                   TEST(reductions), TEST(products), TEST(numerics), TEST(random_bits),
                   TEST(control), TEST(dynamic), TEST(uncommon));
}
