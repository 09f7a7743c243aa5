// The routines of cuBLAS that recorded programs can call. A step has their parameters without the handle, and with the
// stream and the pointer mode that the handle had.
#include "core/scene/calls/call.hpp"

namespace pitchlab {
namespace {

Parameter countAt(const char* path, int index) { return {path, {Role::Count, Side::Neither, index}}; }
Parameter strideAt(const char* path, int index) { return {path, {Role::Stride, Side::Neither, index}}; }
Parameter transposeAt(const char* path, int index) {
  return {path, {Role::Transpose, Side::Neither, index}, Kind::Choice};
}
Parameter operandAs(const char* path, Role role) { return {path, {role}, Kind::Pointer}; }
Parameter operandType(const char* path, int index) {
  return {path, {Role::ChannelFormat, Side::Neither, index}, Kind::Type};
}

std::vector<CallInfo> describeRoutines() {
  using enum CallId;
  // A factor is a number, or a pointer to one on the device.
  const Parameter alpha{"alpha", {Role::Alpha}, Kind::KernelArgument};
  const Parameter beta{"beta", {Role::Beta}, Kind::KernelArgument};
  const Parameter m = countAt("m", 0);
  const Parameter n = countAt("n", 1);
  const Parameter k = countAt("k", 2);
  const Parameter a = operandAs("A", Role::FirstOperand);
  const Parameter b = operandAs("B", Role::SecondOperand);
  const Parameter c = operandAs("C", Role::Result);
  const Parameter lda = strideAt("lda", 0);
  const Parameter ldb = strideAt("ldb", 1);
  const Parameter ldc = strideAt("ldc", 2);
  const Parameter transa = transposeAt("transa", 0);
  const Parameter transb = transposeAt("transb", 1);
  const Parameter x = operandAs("x", Role::FirstOperand);
  const Parameter incx = strideAt("incx", 0);
  const Parameter y = operandAs("y", Role::Result);
  const Parameter incy = strideAt("incy", 2);
  const Parameter result = operandAs("result", Role::Result);
  const Parameter mode{"pointerMode", {Role::PointerMode}, Kind::Choice, Unit::None, false};

  std::vector<CallInfo> calls;
  const auto add = [&](CallId id, std::initializer_list<std::string_view> names, std::vector<Parameter> parameters) {
    parameters.push_back({"stream", {Role::Stream}, Kind::Stream, Unit::None, false, "0"});
    for (const std::string_view name : names)
      calls.push_back({id, name, Api::Cublas, Family::LinearAlgebra, parameters});
  };
  add(CublasGemm, {"cublasSgemm", "cublasDgemm"}, {transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc});
  add(CublasGemm, {"cublasGemmEx"},
      {transa, transb, m, n, k, alpha, a, operandType("Atype", 0), lda, b, operandType("Btype", 1), ldb, beta, c,
       operandType("Ctype", 2), ldc, operandType("computeType", 3)});
  add(CublasGemv, {"cublasSgemv", "cublasDgemv"},
      {transposeAt("trans", 0), m, n, alpha, a, lda, operandAs("x", Role::SecondOperand), strideAt("incx", 1), beta, y,
       incy});
  add(CublasGeam, {"cublasSgeam", "cublasDgeam"}, {transa, transb, m, n, alpha, a, lda, beta, b, ldb, c, ldc});
  add(CublasAxpy, {"cublasSaxpy", "cublasDaxpy"}, {n, alpha, x, incx, y, incy});
  add(CublasScal, {"cublasSscal", "cublasDscal"}, {n, alpha, operandAs("x", Role::Result), strideAt("incx", 2)});
  add(CublasCopy, {"cublasScopy", "cublasDcopy"}, {n, x, incx, y, incy});
  add(CublasDot, {"cublasSdot", "cublasDdot"},
      {n, x, incx, operandAs("y", Role::SecondOperand), strideAt("incy", 1), result, mode});
  add(CublasNrm2, {"cublasSnrm2", "cublasDnrm2"}, {n, x, incx, result, mode});
  return calls;
}

}  // namespace

const std::vector<CallInfo>& cublasCalls() {
  static const std::vector<CallInfo> calls = describeRoutines();
  return calls;
}

}  // namespace pitchlab
