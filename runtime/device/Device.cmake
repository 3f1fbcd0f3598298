# Defines DEVICE_RUNTIME, the bitcode that the plugin links into kernels, and KERNELS_FATBIN, the
# kernels that libyonder.so embeds.
set(DEVICE_RUNTIME ${YONDER_PRIVATE_DIR}/device-runtime.bc)
set(KERNELS_FATBIN ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)
set(YONDER_KERNEL_ARCHS 80 90 100 120 CACHE STRING
    "The GPUs that the library's own kernels are compiled for. PTX serves any other")

# No -march: the file that the bitcode joins decides the GPU.
set(device_flags --target=nvptx64-nvidia-cuda -O2 -std=gnu11 -nostdlibinc -nogpulib ${YONDER_WARNINGS}
    -I${PROJECT_SOURCE_DIR}/include -I${CMAKE_CURRENT_SOURCE_DIR})
string(JOIN "\n" device_flag_lines ${device_flags})
file(CONFIGURE OUTPUT compile_flags.txt CONTENT "${device_flag_lines}\n-DKERNEL_ARCH=90\n")

# Appends the bitcode's name to `list`. Further arguments are flags.
function(add_bitcode list source suffix)
  cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
  string(REGEX REPLACE "\\.c$" "${suffix}" name ${name})
  string(REPLACE / - name ${name})
  add_custom_command(OUTPUT ${name}.bc
    COMMAND ${CMAKE_C_COMPILER} ${device_flags} ${ARGN} -emit-llvm -c ${source} -o ${name}.bc -MD -MF ${name}.d
    DEPENDS ${source} DEPFILE ${name}.d VERBATIM)
  set(${list} ${${list}} ${name}.bc PARENT_SCOPE)
endfunction()

file(GLOB device_sources CONFIGURE_DEPENDS device/*.c check/device/*.c)
file(GLOB kernel_sources CONFIGURE_DEPENDS device/*kernels.c)
list(REMOVE_ITEM device_sources ${kernel_sources})
foreach(source ${common_sources} ${device_sources})
  add_bitcode(parts ${source} "")
endforeach()
add_custom_command(OUTPUT ${DEVICE_RUNTIME} COMMAND ${LLVM_LINK} ${parts} -o ${DEVICE_RUNTIME}
  DEPENDS ${parts} VERBATIM)

foreach(level 80 90)
  set(kernels "")
  foreach(source ${kernel_sources})
    add_bitcode(kernels ${source} -${level} -DKERNEL_ARCH=${level})
  endforeach()
  add_custom_command(OUTPUT kernels-${level}.ptx
    COMMAND ${LLVM_LINK} ${kernels} -o kernels-${level}.bc
    COMMAND ${LLVM_LINK} kernels-${level}.bc ${DEVICE_RUNTIME} --only-needed --internalize -o linked-${level}.bc
    COMMAND ${CMAKE_C_COMPILER} --target=nvptx64-nvidia-cuda -O2 -nogpulib -march=sm_${level}
            --cuda-feature=+ptx80 -S linked-${level}.bc -o kernels-${level}.ptx
    DEPENDS ${kernels} ${DEVICE_RUNTIME} VERBATIM)
endforeach()
foreach(sm ${YONDER_KERNEL_ARCHS})
  set(level 90)
  if(sm LESS 90)
    set(level 80)
  endif()
  add_custom_command(OUTPUT kernels-${sm}.cubin
    COMMAND ${YONDER_CUDA_HOME}/bin/ptxas -arch=sm_${sm} -maxrregcount=64 kernels-${level}.ptx -o kernels-${sm}.cubin
    DEPENDS kernels-${level}.ptx VERBATIM)
  list(APPEND cubins kernels-${sm}.cubin)
  list(APPEND images --image3=kind=elf,sm=${sm},file=kernels-${sm}.cubin)
endforeach()
add_custom_command(OUTPUT ${KERNELS_FATBIN}
  COMMAND ${YONDER_CUDA_HOME}/bin/fatbinary -64 --create ${KERNELS_FATBIN} ${images}
          --image3=kind=ptx,sm=80,file=kernels-80.ptx
  DEPENDS ${cubins} kernels-80.ptx VERBATIM)
