// The one table of NVIDIA's flags. docs/nvidia-flags.md is printed from it.

#include "acc2cuda/Driver/FlagTable.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace acc2cuda {
namespace {

using enum Treatment;

template <auto Member, auto Value> void set(Options &Opts, StringRef) { Opts.*Member = Value; }
template <auto Member, bool Value> void setGpu(Options &Opts, StringRef) {
  Opts.Gpu.*Member = Value;
}
// NOLINTNEXTLINE(modernize-avoid-c-style-cast): the check takes the enumerator for a cast.
template <Target Where> constexpr auto UseTarget = set<&Options::NamedTarget, Where>;
void tellNvcc(Options &Opts, const llvm::Twine &Flag) { Opts.Gpu.NvccFlags.push_back(Flag.str()); }
void link(Options &Opts, StringRef Library) { Opts.CudaLibraries.emplace_back(Library); }

void buildFor(Options &Opts, StringRef Capability) {
  if (unsigned Number = 0; llvm::to_integer(llvm::join(llvm::split(Capability, '.'), ""), Number))
    Opts.Gpu.Architectures.insert(Number);
  else
    Opts.Errors.push_back(("there is no GPU of compute capability " + Capability).str());
}

void separateMemories(Options &Opts, StringRef) { Opts.Gpu.Managed = Opts.Gpu.Unified = false; }

/// A later -fno-openmp would also leave -acc=multicore with one thread.
void dropOpenMP(Options &Opts, StringRef) {
  for (Arguments *Flags : {&Opts.Flags, &Opts.ForHostCompiler})
    std::erase_if(*Flags, [](StringRef Flag) { return Flag.split('=').first == "-fopenmp"; });
}

void trap(Options &Opts, StringRef Name) { Opts.FloatTraps.insert(Name.upper()); }

constexpr FlagRule Rules[] = {
    // OpenACC
    {Honoured, "-acc -fopenacc", "Turns OpenACC on", set<&Options::OpenACC, true>},
    {Honoured, "-noacc -fno-openacc", "Turns it off", set<&Options::OpenACC, false>},
    {Honoured, "-acc=gpu", "Regions run on a GPU, or with none on one thread of the host",
     UseTarget<Target::Gpu>},
    {Honoured, "-acc=emulate", "They run on the emulator", UseTarget<Target::Emulate>},
    {Honoured, "-acc=multicore",
     "They run on OpenMP's threads; beside `gpu`, where there is no GPU",
     UseTarget<Target::Multicore>},
    {Honoured, "-acc=host", "They run on one thread", UseTarget<Target::Host>},
    {Honoured, "-acc=strict", "Spellings that OpenACC forbids get warnings, as they always do",
     nullptr, Persona::Nvidia},
    {Honoured, "-acc=[very]strict", "Spellings that OpenACC forbids are errors",
     set<&Options::Mode, Strictness::Strict>},
    {Honoured, "-acc=sync", "Every queue of the program is synchronous",
     set<&Options::Synchronous, true>},
    {Honoured, "-acc={autopar,legacy,required,routineseq,wait}", "It is so already"},
    {Ignored, "-acc={noautopar,norequired,noroutineseq,nowait,[no]routinepar}",
     "They choose among ways to run a region that give the same result"},
    {Ignored, "-foffload[-options] -fopenacc-dim", "They steer GCC's own offloading"},
    {Honoured, "-acc-check", "See [debugging](debugging.md)", set<&Options::Check, true>},
    {Honoured, "-acc-disable-pass=*", "Turns off a [pass](architecture.md#the-passes)",
     [](Options &Opts, StringRef Name) { Opts.DisabledPasses.emplace_back(Name); }},
    {Honoured, "-acc-device-compiler=nvcc",
     "Refuses [what only Clang can compile](language.md#who-compiles-device-code)",
     set<&Options::Compiler, DeviceCompiler::Nvcc>},
    {Honoured, "-acc-device-compiler=clang", "Has Clang compile all device code",
     set<&Options::Compiler, DeviceCompiler::Clang>},
    {Replaced, "-ta", "-acc"},
    {Replaced, "-ta={tesla,nvidia}", "-acc=gpu"},
    {Refused, "-ta=radeon", "acc2cuda builds only for NVIDIA's GPUs"},
    {Honoured, "-Minfo[={accel,acc,all}]", "Says what became of each directive and loop",
     set<&Options::ShowRemarks, true>},
    {Honoured, "-Mnoinfo -Minfo=noaccel", "Does not", set<&Options::ShowRemarks, false>},
    {Ignored,
     "-Minfo=[no]{autoinline,ccff,ftn,hpf,inline,intensity,ipa,loop,lre,mp,opt,par,pcast,pfo,stat,"
     "stdpar,time,unified,unroll,vect} -M[no]neginfo",
     "They report on NVIDIA's optimiser"},
    {Honoured, "-Msafeptr[=all]", "Promises that pointers do not overlap",
     set<&Options::PointersAreSafe, true>},
    {Ignored, "-Msafeptr=* -M[no]depchk -Msafe_lastval -M[no]stride0",
     "They make promises that acc2cuda checks for itself"},

    // The GPU's architecture
    {Honoured, "-gpu={cc,sm_}<n>[a]",
     "Builds for that architecture, or warns that the CUDA Toolkit has dropped it", buildFor},
    {Honoured, "-gpu=ccnative", "Builds for this machine's GPU",
     setGpu<&GpuOptions::NativeArchitecture, true>},
    {Honoured, "-gpu=ccall[-major]", "Builds for every architecture",
     setGpu<&GpuOptions::AllArchitectures, true>},
    {Honoured, "-gpu={cc<n>,tesla,fermi,kepler,maxwell,pascal,volta,turing,ampere}+",
     "The default build runs on later GPUs too"},
    {Replaced, "-gpu=cc<n>x", "-gpu=cc*0"},
    {Ignored, "-gpu={tesla,fermi,kepler,maxwell,pascal,volta}",
     "The CUDA Toolkit has dropped them, so the default architecture holds"},
    {Replaced, "-gpu=turing", "-gpu=cc75"},
    {Replaced, "-gpu=ampere", "-gpu=cc80"},
    {Replaced, "-gpu=hopper", "-gpu=cc90"},

    // Its memory
    {Honoured, "-gpu=[mem:]managed -gpu=mem:managed:nopinnedalloc",
     "The heap is usable in regions with no data clause", setGpu<&GpuOptions::Managed, true>},
    {Honoured, "-gpu=[mem:]unified -gpu=mem:unified:[no]managedalloc",
     "The host and the device [see the same data](runtime.md#unified-memory)",
     [](Options &Opts, StringRef) { Opts.Gpu.Unified = Opts.Gpu.Managed = true; }},
    {Honoured, "-gpu=nounified", "They do not", setGpu<&GpuOptions::Unified, false>},
    {Honoured, "-gpu=nomanaged", "The heap is not managed, unless memory is unified",
     [](Options &Opts, StringRef) { Opts.Gpu.Managed = Opts.Gpu.Unified; }},
    {Honoured, "-gpu=mem:separate[:nopinnedalloc]",
     "The host and the device each have their own memory", separateMemories},
    {Honoured, "-gpu=pin[ned]", "The heap is pinned", setGpu<&GpuOptions::Pinned, true>},
    {Honoured, "-gpu=nopin[ned]", "It is not", setGpu<&GpuOptions::Pinned, false>},
    {Replaced, "-gpu=mem:separate:pinnedalloc", "-gpu=mem:separate,pinned"},
    {Honoured, "-gpu={intercept,interceptdeallocations}", "It is so already"},
    {Honoured, "-gpu=implicitsections", "`a[n]` in a data clause is `a[0:n]`",
     set<&Options::SubscriptsAreLengths, true>},
    {Honoured, "-gpu=noimplicitsections", "Only where the program shows that it must be",
     set<&Options::SubscriptsAreLengths, false>},
    {Honoured, "-gpu=zeroinit", "Data that the program creates on a device starts as zeros",
     setGpu<&GpuOptions::ZeroesNewData, true>},

    // Its code
    {Honoured, "-gpu=fastmath", "Faster, less exact arithmetic on the device",
     setGpu<&GpuOptions::FastMath, true>},
    {Honoured, "-gpu=nofastmath", "Exact arithmetic there", setGpu<&GpuOptions::FastMath, false>},
    {Honoured, "-gpu=fma", "Fuses multiplies with adds there",
     [](Options &Opts, StringRef) { tellNvcc(Opts, "--fmad=true"); }},
    {Honoured, "-gpu=nofma", "Does not",
     [](Options &Opts, StringRef) { tellNvcc(Opts, "--fmad=false"); }},
    {Honoured, "-gpu=flushz", "Flushes denormal numbers to zero there",
     [](Options &Opts, StringRef) { tellNvcc(Opts, "--ftz=true"); }},
    {Honoured, "-gpu=noflushz", "Does not",
     [](Options &Opts, StringRef) { tellNvcc(Opts, "--ftz=false"); }},
    {Honoured, "-gpu=maxregcount:<n>", "Limits each thread's registers",
     [](Options &Opts, StringRef Count) { tellNvcc(Opts, "--maxrregcount=" + Count); }},
    {Honoured, "-gpu=lineinfo", "Adds line tables",
     [](Options &Opts, StringRef) { tellNvcc(Opts, "-lineinfo"); }},
    {Honoured, "-gpu=debug", "Adds full debugging information",
     [](Options &Opts, StringRef) { tellNvcc(Opts, "-G"); }},
    {Honoured, "-gpu=ptxinfo", "Prints each kernel's resources",
     [](Options &Opts, StringRef) { tellNvcc(Opts, "--resource-usage"); }},
    {Honoured, "-gpu=rdc", "Device code is relocatable", setGpu<&GpuOptions::Relocatable, true>},
    {Honoured, "-gpu=nordc", "Only where a routine crosses files",
     setGpu<&GpuOptions::Relocatable, false>},
    {Honoured, "-gpu[={nolineinfo,nodebug,unroll}]", "It is so already"},
    {Honoured, "-gpu=keep[gpu]", "Keeps the generated code as `NAME.acc.gpu` and `NAME.acc.cpu`",
     [](Options &Opts, StringRef) { Opts.Gpu.KeptEnding = ".acc.gpu"; }},
    {Honoured, "-gpu=keep:sources", "Keeps it as `NAME.acc.cu` and `NAME.acc.host.c`",
     [](Options &Opts, StringRef) { Opts.Gpu.KeptEnding = ".acc.cu"; }},
    {Honoured, "-gpu=autocompare", "Runs each region on the host too, and compares",
     setGpu<&GpuOptions::Compare, true>},
    {Refused, "-gpu=math_uniform",
     "the host and the device each have their own maths library; -Mnofma makes their arithmetic "
     "agree"},
    {Refused, "-gpu=redundant", "use -gpu=autocompare, which runs each region on the host too"},
    {Ignored,
     "-gpu={beta,llc,[no]llvm,[no]nvvm,[no]lto,nounroll,[no]L1,L2,loadcache:{L1,L2},mul24,O<n>,"
     "safecache,tripcount:{host,device,[no]warn},nointercept,"
     "nointerceptdeallocations,stacklimit:{<n>,nostacklimit}}",
     "They tune NVIDIA's code for the GPU"},
    {Ignored, "-gpu={keepptx,keepbin,analysis,time}",
     "They ask for more output; `ACC_TIME=1` times regions"},
    {Ignored, "-gpu=[cuda]<n> {DEFAULT_CUDA_VERSION,DEFCUDAVERSION}=*",
     "The CUDA Toolkit that is found is used"},
    {Honoured, "{CUDA_HOME,NVHPC_CUDA_HOME,CUDAROOT}=[*]",
     "Names the CUDA Toolkit, as the variable `CUDA_HOME` does",
     [](Options &Opts, StringRef Folder) { Opts.CudaHome = Folder; }},

    // CUDA and its libraries
    {Honoured, "-cuda -Mcuda", "C++ sources may hold CUDA; links CUDA's runtime library",
     set<&Options::Cuda, true>},
    {Honoured, "-nocuda", "Takes that back", set<&Options::Cuda, false>},
    {Refused, "-cuda=emu -Mcudax86", "CUDA of your own runs only on a GPU"},
    {Replaced, "-cudalib -Mcudalib", "-cudalib=cublas,cufft,curand,cusolver,cusparse"},
    {Replaced, "-cudalib=nvtx -lnvToolsExt", "-cudalib=nvtx3"},
    {Honoured, "-cudalib=nvtx3", "Links NVTX",
     [](Options &Opts, StringRef) { link(Opts, "nvtx3interop"); }},
    {Honoured, "-cudalib=cublas", "Links cuBLAS and cuBLASLt",
     [](Options &Opts, StringRef) { append(Opts.CudaLibraries, {"cublas", "cublasLt"}); }},
    {Honoured, "-cudalib=({cufft,cufftw,cupti,curand,cusolver,cusparse,cutensor,nccl,nvblas})",
     "Links that library", link},
    {Refused,
     "-cudalib={cublasmp,cufftmp,cusolvermp,nvlamath,nvshmem,cufft:callback} -Mnvpl -Mscalapack",
     "it comes with NVIDIA's HPC SDK; name a copy of your own with -I, -L and -l"},

    // OpenMP and the standard library's parallel algorithms
    {Replaced, "-mp -Mopenmp", "-fopenmp"},
    {Honoured, "-nomp -Mnoopenmp -fno-openmp", "Takes back an earlier `-mp`", dropOpenMP},
    {Honoured, "-mp=multicore", "It is so already"},
    {Honoured, "-mp=gpu", "With a warning: OpenMP's target regions run on the host",
     [](Options &Opts, StringRef) {
       Opts.warn("'-mp=gpu': OpenMP's target regions run on the host");
     }},
    {Ignored, "-mp={[no]align,allcores,[no]autopar,bind,[no]numa,ompt,trace} -M[no]concur",
     "They tune NVIDIA's threads on the host"},
    {Honoured, "-nostdpar", "It is so already"},
    {Ignored, "-stdpar=multicore", "The C++ library runs its parallel algorithms in its own way"},
    {Refused, "-stdpar", "only OpenACC regions are offloaded"},
    {Refused, "-Mmpi", "build with mpicc or mpicxx, and name this driver in OMPI_CC or MPICH_CC"},

    // The host's processor
    {Replaced, "-tp={host,native} -march=host", "-march=native"},
    {Replaced, "-tp=*,* -tp={px,x64,p7,piv,amd64,amd64e,athlon,k8,k8-64e}[-64] -march=px",
     "-march=x86-64"},
    {Replaced,
     "-tp=({core2,nehalem,westmere,sandybridge,ivybridge,haswell,broadwell,knl,cascadelake,"
     "cooperlake,cannonlake,rocketlake,alderlake,sapphirerapids,barcelona,x86-64[-v2],x86-64-v3,"
     "x86-64-v4})[-64]",
     "-march=*"},
    {Replaced, "-tp=penryn[-64]", "-march=core2"},
    {Replaced, "-tp=skylake[-64]", "-march=skylake-avx512"},
    {Replaced, "-tp=icelake[-64]", "-march=icelake-server"},
    {Replaced, "-tp={emeraldrapids,graniterapids}", "-march=sapphirerapids"},
    {Replaced, "-tp={shanghai,istanbul}[-64]", "-march=amdfam10"},
    {Replaced, "-tp=bulldozer[-64]", "-march=bdver1"},
    {Replaced, "-tp=piledriver[-64]", "-march=bdver2"},
    {Replaced, "-tp=zen[-64] -march=zen", "-march=znver1"},
    {Replaced, "{-tp,-march}=zen({2,3})[-64]", "-march=znver*"},
    // GCC 12 has no name for these, and they have all of that processor's vector instructions.
    {Replaced, "{-tp,-march}=zen{4,5}", "-march=icelake-server -mtune=znver3"},
    {Replaced, "-tp=znver<n>", "-march=znver*"},
    {Replaced, "-tp=({neoverse-n1,neoverse-n2,neoverse-v1,neoverse-v2,a64fx,thunderx2t99})",
     "-mcpu=*"},
    {Replaced, "-tp=grace", "-mcpu=neoverse-v2"},
    {Replaced, "-tp=pwr<n>", "-mcpu=power*"},

    // The host's arithmetic
    {Replaced, "-fast -fastsse", "-O3"},
    {Replaced, "-Kieee", "-fno-fast-math"},
    {Replaced, "-Mfma", "-ffp-contract=fast"},
    {Replaced, "-Mnofma", "-ffp-contract=off"},
    {Replaced, "-pc=<n>", "-mpc*"},
    {Honoured, "-Ktrap=({denorm,divz,inexact,inv,ovf,unf})",
     "That exception on the host raises `SIGFPE`", trap},
    {Replaced, "-Ktrap=fp", "-Ktrap=inv,divz,ovf"},
    {Honoured, "-Ktrap=none", "None does", [](Options &Opts, StringRef) { Opts.FloatTraps = {}; }},
    {Honoured, "-Mflushz", "The host flushes denormal results to zero",
     set<&Options::FlushesDenormals, true>},
    {Honoured, "-Mnoflushz", "It does not", set<&Options::FlushesDenormals, false>},
    {Honoured, "-Mdaz", "The host takes denormal operands for zero",
     set<&Options::DenormalsAreZero, true>},
    {Honoured, "-Mnodaz", "It does not", set<&Options::DenormalsAreZero, false>},
    {Ignored, "-Knoieee -M[no]{fpapprox,fprelaxed,factorize,uniform,vintr} -M[no-]recip-div",
     "They allow less exact arithmetic, and the host's stays IEEE"},

    // The host's code
    {Replaced, "-gopt -Mdwarf[<n>]", "-g"},
    {Replaced, "-K({pic,PIC})", "-f*"},
    {Replaced, "-Mframe", "-fno-omit-frame-pointer"},
    {Replaced, "-Mnoframe", "-fomit-frame-pointer"},
    {Replaced, "-Mnobuiltin", "-fno-builtin"},
    {Replaced, "-Minstrument[=functions]", "-finstrument-functions"},
    {Replaced, "-alias=ansi", "-fstrict-aliasing"},
    {Replaced, "-alias=traditional", "-fno-strict-aliasing"},
    {Honoured,
     "-M{builtin,dalign,eh_frame,elf,int128,large_arrays,lfs,m128,reentrant,signextend,varargs}",
     "It is so already"},
    {Refused, "-Mnodalign --nollalign", "it lays out structs as no other compiler does"},
    {Ignored,
     "-M[no]{autoinline,cache_align,dse,extract,func32,idiom,inline,ipa,llvm,loop32,lre,movnt,"
     "nontemporal,pfi,pfo,pre,prefetch,propcond,scalarsse,smart,smartalloc,sse,unroll,vect,"
     "zerotrip,fpmisalign} -Mno{dwarf,eh_frame,large_arrays,m128,reentrant,signextend,varargs} "
     "-M{x,y,q}=* -W{0,h,i}=* -[no]nvmalloc --[no]zc_eh",
     "They tune NVIDIA's code for the host"},
    {Ignored, "-M[no]{bounds,chkstk,chkfpstk,chkptr,prof} -[no]traceback -Ktrap=align",
     "They add checks or profiling, which a correct program does not notice"},
    {Ignored, "-M[no]{list,anno,keepasm,keepobj} -Mcoff", "They ask for more files"},

    // The languages
    {Replaced, "-c({89,99,11,17}) --c({89,99,11,17})", "-std=gnu*"},
    {Replaced, "-c({9x,1x,18})", "-std=gnu*"},
    {Replaced, "-c23", "-std=gnu2x"},
    {Replaced, "--c++*", "-std=gnu++*"},
    {Replaced, "-Mschar --signed_chars", "-fsigned-char"},
    {Replaced, "-Muchar --unsigned_chars", "-funsigned-char"},
    {Replaced, "-Mfcon", "-fsingle-precision-constant"},
    {Replaced, "-Masmkeyword", "-fasm"},
    {Replaced, "--({exceptions,rtti})", "-f*"},
    {Replaced, "--no_({exceptions,rtti})", "-fno-*"},
    {Replaced, "--no_alternative_tokens", "-fno-operator-names"},
    {Replaced, "--no_restrict", "-Urestrict"},
    {Replaced, "-A -Xc --strict", "-pedantic-errors", nullptr, Persona::Nvidia},
    {Honoured,
     "--{gnu,gnu_extensions,alternative_tokens,bool,llalign,no_using_std,no_implicit_include} "
     "-[-]restrict -M{nosingle,preprocess,dollar} -Xa",
     "It is so already"},
    {Honoured, "-B", "It is so already", nullptr, Persona::Nvidia},
    {Ignored, "--no_gnu_extensions --gnu_version=* -Mnoasmkeyword -a",
     "They only forbid what a program that builds does not use"},
    {Refused, "--{using_std,no_bool,implicit_include} -M{single,writable-strings} -X{s,t} -b[3]",
     "the host compiler has no such dialect"},
    {Ignored,
     "--{pending_instantiations,max_cost_constexpr_call,instantiate,instantiation_dir}=* "
     "--{one_instantiation_per_object,prelink_objects,[no_]compress_names}",
     "They steer NVIDIA's handling of templates"},
    {Ignored,
     "-M[no]{allocatable,backslash,byteswapio,cray,dclchk,defaultunit,dlines,extend,fixed,free,"
     "freeform,i4,init-integer,init-real,iomutex,main,onetrip,r8,r8intrinsics,recursive,"
     "ref_externals,save,second_underscore,stack_arrays,standard,target_temps,unixlogical,unlink_"
     "module,upcase} "
     "-{byteswapio,cpp,cudaforlibs,i2,i4,i8,r4,r8} -module=* -gpu=deepcopy "
     "-cuda={charstring,madconst}",
     "They are for Fortran"},

    // The preprocessor and messages
    {Replaced, "--preinclude=*", "-include*"},
    {Replaced, "-Mnostdinc", "-nostdinc"},
    {Replaced, "-Mcpp", "-E"},
    {Replaced, "--dependencies", "-M"},
    {Replaced, "--dependencies_to_file=* -MD{=,}*", "-MD -MF*"},
    {Ignored, "--{pch,[no_]pch_messages} --{create_pch,use_pch,pch_dir}=*",
     "Headers are read from their sources"},
    {Replaced, "-silent --no_warnings -Minform={severe,fatal}", "-w"},
    {Replaced, "-Werror=all-warnings", "-Werror"},
    {Replaced, "--error_limit=<n>", "-fmax-errors=*"},
    {Replaced, "-e[=]<n>", "-fmax-errors=*", nullptr, Persona::Nvidia},
    {Ignored,
     "--diag{_,-}{suppress,remark,warning,error}{=*,<n>} --[no_]display_error_number "
     "--[no_]brief_diagnostics --remarks -Minform",
     "They choose among NVIDIA's messages"},

    // The link
    {Replaced, "-soname=*", "-Wl,-soname,*"},
    {Replaced, "-rpath=* -R=*", "-Wl,-rpath,*"},
    {Replaced, "-R*", "-Wl,-rpath,*", nullptr, Persona::Nvidia},
    {Replaced, "-Mnostdlib", "-nodefaultlibs"},
    {Replaced, "-Mnostartup", "-nostartfiles"},
    {Honoured, "-{[pg]c++libs,pgcpplibs}", "Links the C++ library",
     [](Options &Opts, StringRef) { Opts.Libraries.emplace_back("-lstdc++"); }},
    {Honoured, "-{fortran,pgf90,pgf77,g77}libs", "Links gfortran's library",
     [](Options &Opts, StringRef) { Opts.Libraries.emplace_back("-lgfortran"); }},
    {Honoured, "-{acclibs,cudalibs,static-nvidia,Bstatic_pgi,Bdynamic,Mrpath}",
     "It is so already: objects say what they need, and acc2cuda's runtime is static"},
    {Ignored,
     "-Bstatic -Mnorpath -l{accapi,accdevaux,accdevice,accg,acchost,nvc,nvcpumath,nvomp,pgc,pgmp}",
     "They choose among NVIDIA's own libraries, or how libraries are found"},

    // The driver
    {Honoured, "-noswitcherror", "An unknown flag is dropped with a warning",
     set<&Options::DropsUnknownFlags, true>},
    {Replaced, "-Wc,*", "*"},
    {Replaced, "-#", "-v"},
    {Replaced, "-dryrun -[-]flagcheck", "-###"},
    {Replaced, "-help[=*]", "--help"},
    {Honoured, "--gcc-toolchain=*", "Takes the host compilers from that installation of GCC",
     [](Options &Opts, StringRef Path) { Opts.GccToolchain = Path; }, Persona::Nvidia},
    {Ignored, "-V<n>", "There is one release"},
    {Refused, "-{show,drystdinc} -rc=* -Y*",
     "it is about the files of NVIDIA's driver; acc2cuda-info and -v show what this one uses"},
};

} // namespace

llvm::ArrayRef<FlagRule> flagRules() { return Rules; }

} // namespace acc2cuda
