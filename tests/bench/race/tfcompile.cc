// The class that tfcompile writes, behind C functions.
#define EIGEN_USE_THREADS
#include "model.h"
#include "unsupported/Eigen/CXX11/Tensor"

extern "C" Model *model_new(int threads) {
  Model *model = new Model;
  model->set_thread_pool(new Eigen::ThreadPoolDevice(new Eigen::ThreadPool(threads), threads));
  return model;
}

extern "C" void *model_argument(Model *model, int index) { return model->arg_data(index); }
extern "C" void *model_result(Model *model, int index) { return model->result_data(index); }
extern "C" void model_run(Model *model, void *, void *) { model->Run(); }
