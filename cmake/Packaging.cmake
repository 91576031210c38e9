# What an installation holds beside the programs, and the packages made from it.
# Nothing in it names its own place, so it can be moved.

install(TARGETS ${runtime_libraries} DESTINATION lib)
install(DIRECTORY runtime/include/ DESTINATION include/acc2cuda-rt PATTERN .clang-tidy EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(acc2cudaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/acc2cudaConfig.cmake cmake/Enable.cmake
              ${PROJECT_BINARY_DIR}/acc2cudaConfigVersion.cmake
        DESTINATION lib/cmake/acc2cuda)

function(acc2cuda_pkg_config name backend more_libraries)
  if(TARGET acc2cuda_rt_${backend})
    configure_file(cmake/acc2cuda.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
  endif()
endfunction()
acc2cuda_pkg_config(acc2cuda cuda "-lcudart_static -lrt")
acc2cuda_pkg_config(acc2cuda-emulator emulator "")

install(FILES README.md CHANGELOG.md DESTINATION share/doc/acc2cuda)
install(DIRECTORY docs examples DESTINATION share/doc/acc2cuda)
include(cmake/Notices.cmake)

configure_file(cmake/modulefile.in modulefile @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/modulefile DESTINATION share/modulefiles/acc2cuda
        RENAME ${PROJECT_VERSION})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The acc2cuda project")
set(CPACK_PACKAGE_VENDOR "The acc2cuda project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
