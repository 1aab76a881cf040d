// The shape rules: Fourier transforms, linear algebra, batch normalisation and random numbers.
#include "tests/support/verdicts.h"

static void judges_fourier_transforms(void **state) {
  static const InferCase cases[] = {
      {"c64[3,8]", "c64[3,8] fft(a), fft_type=FFT, fft_length={8}", ACCEPTED},
      {"c64[3,8]", "c64[3,8] fft(a), fft_type=IFFT, fft_length={7}",
       DOUBTED("do not fit fft_length={7}")},
      {"f32[8]", "f32[8] fft(a), fft_type=FFT, fft_length={8}", "should be complex"},
      {"c64[8]", "c64[8] fft(a), fft_type=FFT, fft_length={}", "1 to 3 entries"},
      {"c64[8]", "c64[8] fft(a), fft_type=FFT, fft_length={8,8}", "fewer dimensions"},
      {"f64[3,9]", "c128[3,5] fft(a), fft_type=RFFT, fft_length={3,9}", ACCEPTED},
      {"f32[0]", "c64[0] fft(a), fft_type=RFFT, fft_length={0}", ACCEPTED},
      {"f32[9]", "c64[5] fft(a), fft_type=RFFT, fft_length={8}", "do not fit"},
      {"f16[8]", "c64[5] fft(a), fft_type=RFFT, fft_length={8}", "should be f32 or f64"},
      {"c64[5]", "f32[9] fft(a), fft_type=IRFFT, fft_length={9}", ACCEPTED},
      {"c64[5]", "f32[10] fft(a), fft_type=IRFFT, fft_length={10}", "do not fit"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_linear_algebra(void **state) {
  static const InferCase cases[] = {
      {"f32[2,3,3]", "f32[2,3,3] cholesky(a), lower=true", ACCEPTED},
      {"f32[2,3]", "f32[2,3] cholesky(a)", "should hold square matrices"},
      {"f32[3,3]; f32[3,4]", "f32[3,4] triangular-solve(a, b), left_side=true, transpose_a=ADJOINT",
       ACCEPTED},
      {"f32[3,3]; f32[3,4]", "f32[3,4] triangular-solve(a, b), transpose_a=TRANSPOSE",
       "operand 1 should be f32[3,3]"},
      {"f32[2,3,3]; f32[1,4,3]", "f32[1,4,3] triangular-solve(a, b), transpose_a=TRANSPOSE",
       "should be f32[2,4,3]"},
      {"f32[3,3]; f32[3]", "f32[3] triangular-solve(a, b), transpose_a=TRANSPOSE", "the same rank"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_batch_normalisation(void **state) {
  static const InferCase cases[] = {
      {"f32[2,3]; f32[3]",
       "f32[2,3] batch-norm-inference(a, b, b, b, b), epsilon=0.1, feature_index=1", ACCEPTED},
      {"f32[2,3]; f32[3]",
       "f32[2,3] batch-norm-inference(a, b, b, b, b), epsilon=0.1, feature_index=0",
       "operand 1 should be f32[2], not f32[3]"},
      {"f32[2,3]; f32[3]",
       "(f32[2,3], f32[3], f32[3]) batch-norm-training(a, b, b), epsilon=0.1, feature_index=1",
       ACCEPTED},
      {"f32[2,3]; f32[3]",
       "(f32[2,3], f32[3], f32[3]) batch-norm-training(a, b, b), epsilon=0.1, feature_index=2",
       "feature_index names dimension 2"},
      {"f32[2,3]; f32[3]",
       "(f32[2,3], f32[3], f32[3]) batch-norm-grad(a, b, b, b, a), epsilon=0.1, feature_index=1",
       ACCEPTED},
      {"f32[2,3]; f32[3]",
       "(f32[2,3], f32[3], f32[3]) batch-norm-grad(a, b, b, b, b), epsilon=0.1, feature_index=1",
       "operand 4 should be f32[2,3]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

static void judges_random_numbers(void **state) {
  static const InferCase cases[] = {
      {"s32[]", "s32[4] rng(a, a), distribution=rng_uniform", ACCEPTED},
      {"s32[]", "s32[4] rng(a, a), distribution=rng_normal", "should be floating-point"},
      {"f32[1]", "f32[4] rng(a, a), distribution=rng_normal", "operand 0 should be f32[]"},
      {"f32[]", "f16[4] rng(a, a), distribution=rng_normal", "should be f32[4], not f16[4]"},
      {"u64[2]", "(u64[2], u32[9]) rng-bit-generator(a), algorithm=rng_philox", ACCEPTED},
      {"u64[2]", "(u64[3], u32[9]) rng-bit-generator(a), algorithm=rng_philox",
       "the next state should be u64[2]"},
      {"u64[2]", "(u64[2]) rng-bit-generator(a), algorithm=rng_philox",
       "the next state and the bits"},
      {"", "u64[2] rng-get-and-update-state(), delta=1", ACCEPTED},
      {"", "u64[1] rng-get-and-update-state(), delta=1", "should be u64[2]"},
  };
  ASSERT_RULES(state, DEFAULTS, cases);
}

int main(void) {
  return RUN_TESTS(TEST(judges_fourier_transforms), TEST(judges_linear_algebra),
                   TEST(judges_batch_normalisation), TEST(judges_random_numbers));
}
