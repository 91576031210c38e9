// The structs and unions of C whose numbers GCC stores with the highest byte first.

#ifndef ACC2CUDA_LIB_DEVICECODE_C_STORAGEORDER_H
#define ACC2CUDA_LIB_DEVICECODE_C_STORAGEORDER_H

#include "../DevicePasses.h"

namespace acc2cuda {

bool isBigEndian(const Unit &U, const clang::RecordDecl &Record);

/// Whether the kernels' file declares a member, or its elements, as acc2cuda::BigEndian.
bool isSwapped(const Unit &U, const clang::FieldDecl &Member);

/// Has an access to such a bit-field go through acc2cuda::BigEndianBits, and refuses what no edit
/// can follow.
void followStorageOrder(const Unit &U, const Site &In, const clang::Expr &E, Editor &Edits);
/// Refuses an atomic construct or a reduction that would work on such bytes in place.
void checkStorageOrder(const Unit &U, const Site &In, const Directive &D, const clang::Expr &Marker,
                       const clang::Stmt *Body);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_C_STORAGEORDER_H
