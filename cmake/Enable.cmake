# acc2cuda_enable(<target> [FLAGS <flag>...])
#
# Translates the OpenACC directives in the target's C and C++ sources. FLAGS are the drivers', such
# as -gpu=managed or -Minfo=accel.
#
# The drivers stand in front of the project's own compilers as launchers. So each source is
# translated with exactly the flags that CMake compiles it with, and CMake tracks its headers.

include_guard(GLOBAL)

if(DEFINED ENV{ACC2CUDA_TARGET})
  set(_acc2cuda_default "$ENV{ACC2CUDA_TARGET}")
else()
  set(_acc2cuda_default gpu)
endif()
set(ACC2CUDA_TARGET "${_acc2cuda_default}" CACHE STRING "Where OpenACC compute regions run")
set_property(CACHE ACC2CUDA_TARGET PROPERTY STRINGS gpu emulate multicore host)

# Whoever includes this file has set the global property ACC2CUDA_PREFIX.
function(_acc2cuda_launch target step)
  get_property(prefix GLOBAL PROPERTY ACC2CUDA_PREFIX)
  set_target_properties("${target}" PROPERTIES
    C_${step}_LAUNCHER "${prefix}/bin/acc2cuda-cc;${ARGN};--host-compiler"
    CXX_${step}_LAUNCHER "${prefix}/bin/acc2cuda-c++;${ARGN};--host-compiler")

  # CMake has no launcher for a link in the CUDA language.
  get_target_property(language "${target}" LINKER_LANGUAGE)
  if(CMAKE_CUDA_COMPILER_LOADED AND NOT language)
    if(CMAKE_CXX_COMPILER_LOADED)
      set_target_properties("${target}" PROPERTIES LINKER_LANGUAGE CXX)
    else()
      set_target_properties("${target}" PROPERTIES LINKER_LANGUAGE C)
    endif()
  endif()
endfunction()

function(_acc2cuda_architecture_flags target result)
  get_target_property(architectures "${target}" CUDA_ARCHITECTURES)
  if(NOT architectures)
    set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  endif()
  if(NOT architectures)
    set(architectures "")
  endif()
  list(TRANSFORM architectures REPLACE "^([0-9]+).*$" "\\1")
  list(TRANSFORM architectures PREPEND "-gpu=cc")
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

# Whether the target links an enabled library, directly or not.
function(_acc2cuda_links_enabled target result)
  set(pending "${target}")
  set(seen "")
  set(${result} FALSE PARENT_SCOPE)
  while(NOT pending STREQUAL "")
    list(POP_FRONT pending name)
    if(name IN_LIST seen OR NOT TARGET "${name}")
      continue()
    endif()
    list(APPEND seen "${name}")
    get_target_property(enabled "${name}" ACC2CUDA_ENABLED)
    if(enabled)
      set(${result} TRUE PARENT_SCOPE)
      return()
    endif()
    get_target_property(private "${name}" LINK_LIBRARIES)
    get_target_property(public "${name}" INTERFACE_LINK_LIBRARIES)
    # Every name is followed, even one inside a generator expression.
    string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${private};${public}")
    list(APPEND pending ${names})
  endwhile()
endfunction()

# A static library leaves the runtime and the device link to whatever links it, so those targets
# link through the driver too. It learns what they need from the objects.
function(_acc2cuda_link_users folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(enabled "${target}" ACC2CUDA_ENABLED)
    _acc2cuda_links_enabled("${target}" links_enabled)
    if(links_enabled AND NOT enabled)
      _acc2cuda_launch("${target}" LINKER -noacc)
    endif()
  endforeach()
  get_property(subfolders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    _acc2cuda_link_users("${subfolder}")
  endforeach()
endfunction()

function(acc2cuda_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" FLAGS)
  if(NOT TARGET "${target}" OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write acc2cuda_enable(<target> [FLAGS <flag>...]) after the target is added.")
  endif()
  if(NOT ACC2CUDA_TARGET MATCHES "^(gpu|emulate|multicore|host)$")
    message(FATAL_ERROR
            "ACC2CUDA_TARGET is '${ACC2CUDA_TARGET}'; it must be gpu, emulate, multicore or host.")
  endif()

  _acc2cuda_architecture_flags("${target}" architectures)
  set(flags -acc=${ACC2CUDA_TARGET} ${architectures} ${arg_FLAGS})
  _acc2cuda_launch("${target}" COMPILER ${flags} -gpu=keep:sources)
  _acc2cuda_launch("${target}" LINKER ${flags})
  set_target_properties("${target}" PROPERTIES ACC2CUDA_ENABLED TRUE)

  # Editors and `acc2cuda -p` do not see launchers, and Make rebuilds only when a flag changes.
  get_property(prefix GLOBAL PROPERTY ACC2CUDA_PREFIX)
  string(MD5 settings "${flags}")
  target_compile_definitions("${target}" PRIVATE
    $<$<COMPILE_LANGUAGE:C,CXX>:_OPENACC=202211> ACC2CUDA_SETTINGS_${settings})
  target_include_directories("${target}" SYSTEM PRIVATE "${prefix}/include/acc2cuda-rt")
  if(TARGET acc2cuda-programs)
    add_dependencies("${target}" acc2cuda-programs)
  endif()

  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CANCEL_CALL acc2cuda)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" ID acc2cuda
                 CALL _acc2cuda_link_users "${CMAKE_SOURCE_DIR}")
endfunction()
