// Eigen's fixed-size types and solvers, with its default settings, as the user's own headers.
// flags: -I/usr/include/eigen3
// needs: /usr/include/eigen3
#include "agree.h"

#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <Eigen/LU>
#include <vector>

static Eigen::Matrix4d system_for(int i) {
  const Eigen::Vector4d column(1, 2, 0.1 * i, -1);
  return column * column.transpose() + 3 * Eigen::Matrix4d::Identity();
}

static double solved(int i) {
  const Eigen::Vector4d right = Eigen::Vector4d::LinSpaced(1, 4);
  return system_for(i).partialPivLu().solve(right).norm() + system_for(i).llt().solve(right).norm();
}

int main() {
  CHECK(agrees([](int i) { return solved(i); }));

  std::vector<Eigen::Vector3d> points(Count, Eigen::Vector3d(1, 2, 3));
  const Eigen::Matrix3d turn = Eigen::AngleAxisd(0.5, Eigen::Vector3d::UnitZ()).toRotationMatrix();
#pragma acc parallel loop
  for (int i = 0; i < Count; i++)
    points[i] = turn.inverse() * (turn * points[i]).cross(Eigen::Vector3d::UnitZ());
  CHECK_EACH(Count, points[i].isApprox(Eigen::Vector3d(2, -1, 0)));
  return verdict();
}
