// Calls a function many times, so that Python's cost for a call is paid once.
typedef void Call(void *, void *, void *);

void repeat(long count, Call *call, void *first, void *second, void *third);

void repeat(long count, Call *call, void *first, void *second, void *third) {
  while (count--) call(first, second, third);
}
