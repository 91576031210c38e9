// The LLVM headers that this layer uses, gathered so that they can be precompiled.

#ifndef ACC2CUDA_LIB_NVPTX_LLVM_H
#define ACC2CUDA_LIB_NVPTX_LLVM_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

#endif // ACC2CUDA_LIB_NVPTX_LLVM_H
