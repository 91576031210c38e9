// What the runtime says: faults, callbacks, and the built-in tools.

#include "Harness.h"

#include <fstream>
#include <iostream>

namespace {

using Faults = RuntimeTest;
using Callbacks = RuntimeTest;
using Tools = RuntimeTest;

Ints array = sequence(100);

void mapPart() {
  Directive("enter data", ACC2CUDA_SYNC, 4).enter(ACC2CUDA_COPYIN, {array, 0, 10, "a[0:10]"});
}

TEST_F(Faults, AbsentDataIsNamedWithItsNeighbours) {
  EXPECT_FAULT(
      (mapPart(), Directive("parallel loop").map(ACC2CUDA_PRESENT, {array, 50, 5, "a[50:5]"})),
      "solver.c:10: error: in 'parallel loop' in solve: 'a\\[50:5\\]' is not present on device 0\n"
      "  wanted:   20 bytes at .*\n"
      "  nearby:   'a\\[0:10\\]', 40 bytes at .*, mapped by 'enter data' at solver.c:4\n"
      "  put it on the device first");
  EXPECT_FAULT(Directive("parallel").address(array.data()),
               "'p' is not present.*copy\\(p\\[0:n\\]\\)");
  EXPECT_FAULT(Directive("update").update(ACC2CUDA_TO_HOST, array), "'a' is not present");
  EXPECT_FAULT(acc_copyout(array.data(), 4), "error: in acc_copyout: .* is not present");
}

TEST_F(Faults, PartlyPresentDataShowsTheOverlap) {
  const char *const message = "'a' is only partly present.*400 bytes.*overlaps: 'a\\[0:10\\]'";
  EXPECT_FAULT((mapPart(), Directive("data").map(ACC2CUDA_COPY, array)), message);
  EXPECT_FAULT((mapPart(), Directive("exit data").exit(ACC2CUDA_DELETE, array)), message);
}

void useOneOfTwoSections() {
  mapPart();
  Directive("enter data").enter(ACC2CUDA_COPYIN, {array, 50, 5});
  Directive("parallel").address(array.data());
}

TEST_F(Faults, AKernelCannotChooseBetweenSections) {
  EXPECT_FAULT(useOneOfTwoSections(), "'p' is present as separate sections");
}

TEST_F(Faults, BadLengthsAreShown) {
  EXPECT_FAULT(Directive("data").map(ACC2CUDA_COPY, {array, 2, -3}),
               "'a\\[s:n\\]' has a negative length: \\[2:-3\\]");
  EXPECT_FAULT(Directive("data").map(ACC2CUDA_COPY, {array, 0, INT64_MAX / 2}),
               "larger than any memory");
  EXPECT_FAULT(
      (mapPart(), Directive("data").map(ACC2CUDA_CREATE, {array, 50, 100 * MiB})),
      "out of memory on device 0: 'a\\[s:n\\]' needs 419430400 bytes.*present: 'a\\[0:10\\]'");
}

TEST_F(Faults, BadArgumentsAreRefused) {
  EXPECT_FAULT(acc_set_device_num(2, acc_device_nvidia),
               "in acc_set_device_num: there is no device 2: the program has 2");
  EXPECT_FAULT(acc_wait_device(1, -1), "there is no device -1");
  EXPECT_FAULT(acc2cuda_set_device("radeon", nullptr, "a.c", 3),
               "a.c:3: error: in 'set': there is no device of type 'radeon'");
  EXPECT_FAULT(Directive("parallel", -9), "-9 is not a queue");
  EXPECT_FAULT(acc_copyin(nullptr, 4), "the address is a null pointer");
  EXPECT_FAULT(acc_free(array.data()), "did not come from acc_malloc");
  EXPECT_FAULT((mapPart(), acc_map_data(array.data(), acc_malloc(4), 4)), "already present");
  EXPECT_FAULT((mapPart(), acc_unmap_data(array.data())), "was not given to acc_map_data");
  EXPECT_FAULT((setenv("ACC_DEVICE_NUM", "one", 1), mapPart()), "ACC_DEVICE_NUM is 'one'");
  EXPECT_FAULT((setenv("ACC_DEVICE_NUM", "5", 1), mapPart()),
               "no device 5, which ACC_DEVICE_NUM names");
  EXPECT_FAULT((setenv("ACC_PROFLIB", "./absent.so", 1), mapPart()), "cannot use './absent.so'");
}

void failWithBufferedOutputAndCallback() {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IOFBF, 4096);
  std::printf("before;");
  acc_callback_register(
      acc_ev_error,
      [](acc_callback_info *origin, acc_event_info *event, acc_api_info *) {
        acc_shutdown(acc_device_nvidia);
        std::printf("code %d at line %d", event->error_event.error_code, origin->line_no);
      },
      acc_reg);
  Directive("data").map(ACC2CUDA_PRESENT, array);
}

TEST_F(Faults, OutputIsFlushedAndTheCallbackRuns) {
  EXPECT_FAULT(failWithBufferedOutputAndCallback(), "^before;acc2cuda: .*code 10 at line 10$");
}

Ints events;

void record(acc_callback_info *origin, acc_event_info *, acc_api_info *) {
  events.push_back(origin->event_type);
}
void recordNegated(acc_callback_info *origin, acc_event_info *, acc_api_info *) {
  events.push_back(-origin->event_type);
}

Ints eventsOfAKernel() {
  events.clear();
  Directive("parallel").map(ACC2CUDA_COPY, array).add(array, 0);
  return events;
}

TEST_F(Callbacks, ComeInTheOrderOfWhatHappens) {
  acc_shutdown(acc_device_nvidia);
  for (int event = acc_ev_device_init_start; event <= acc_ev_wait_end; ++event)
    acc_prof_register(static_cast<acc_event_t>(event), record, acc_reg);
  EXPECT_EQ(eventsOfAKernel(), (Ints{acc_ev_device_init_start,
                                     acc_ev_device_init_end,
                                     acc_ev_compute_construct_start,
                                     acc_ev_enter_data_start,
                                     acc_ev_alloc,
                                     acc_ev_create,
                                     acc_ev_enqueue_upload_start,
                                     acc_ev_enqueue_upload_end,
                                     acc_ev_enter_data_end,
                                     acc_ev_enqueue_launch_start,
                                     acc_ev_enqueue_launch_end,
                                     acc_ev_exit_data_start,
                                     acc_ev_enqueue_download_start,
                                     acc_ev_enqueue_download_end,
                                     acc_ev_delete,
                                     acc_ev_free,
                                     acc_ev_wait_start,
                                     acc_ev_wait_end,
                                     acc_ev_exit_data_end,
                                     acc_ev_compute_construct_end}));
  for (int event = acc_ev_device_init_start; event <= acc_ev_wait_end; ++event)
    acc_prof_unregister(static_cast<acc_event_t>(event), record, acc_reg);
  EXPECT_EQ(eventsOfAKernel(), Ints{});
}

TEST_F(Callbacks, AreCountedToggledAndReversedAtAnEnd) {
  constexpr acc_event_t end = acc_ev_enqueue_launch_end;
  for (const acc_callback callback : {record, record, recordNegated})
    acc_callback_register(end, callback, acc_reg);
  acc_callback_unregister(end, record, acc_reg);
  EXPECT_EQ(eventsOfAKernel(), (Ints{-end, end}));
  acc_callback_unregister(end, recordNegated, acc_toggle);
  EXPECT_EQ(eventsOfAKernel(), Ints{end});
  for (const auto &[event, how] : {std::pair{end, acc_toggle},
                                   {acc_ev_none, acc_toggle},
                                   {acc_ev_none, acc_toggle_per_thread}}) {
    acc_callback_unregister(event, nullptr, how);
    EXPECT_EQ(eventsOfAKernel(), Ints{});
    acc_callback_register(event, nullptr, how);
    EXPECT_EQ(eventsOfAKernel(), Ints{end});
  }
  for (const acc_callback callback : {record, recordNegated})
    acc_callback_unregister(end, callback, acc_reg);
}

void runSolverWith(const char *variable, const std::string &value) {
  setenv(variable, value.c_str(), 1);
  for (int step = 0; step < 5; ++step)
    Directive("parallel loop", step % 2 ? 3 : ACC2CUDA_SYNC)
        .map(ACC2CUDA_COPYIN, array)
        .add(array, 1);
  acc_wait_all();
}

TEST_F(Tools, ALibraryIsLoadedAndKeepsItsDataFromStartToEnd) {
  EXPECT_PRINTS(runSolverWith("ACC_PROFLIB", SAMPLE_TOOL),
                "^(a 400 solver.c:10 kept\n){5}shutdown\n$");
}

TEST_F(Tools, NotifyPrintsTheKindsInItsMask) {
  EXPECT_PRINTS(
      runSolverWith("ACC_NOTIFY", "1"),
      "^(launch CUDA kernel  file=solver.c function=solve line=10 device=0 [^\n]*\n){5}$");
  EXPECT_PRINTS(runSolverWith("PGI_ACC_NOTIFY", "2"),
                "^(upload CUDA data [^\n]* variable=a bytes=400\n){5}$");
  EXPECT_PRINTS(runSolverWith("NV_ACC_NOTIFY", "4"), "^Enter compute region");
  EXPECT_PRINTS(runSolverWith("NVCOMPILER_ACC_NOTIFY", "8"),
                "^Implicit wait.*\nwait [^\n]*queue=3");
  EXPECT_PRINTS(runSolverWith("ACC_NOTIFY", "16"), "^(alloc [^\n]*\nfree [^\n]*\n){5}$");
}

TEST_F(Tools, TheProfileCountsAndAdvises) {
  EXPECT_PRINTS(runSolverWith("ACC_TIME", "1"),
                " 5 +solver.c:10: parallel loop in solve\n"
                "[ 0-9.]+ 5 [ 0-9.]+ kernel solve_kernel: grid 1, block 1[^\n]*\n"
                "[ 0-9.]+ 5 [ 0-9.]+ upload a: 2.0 kB.*"
                "solver.c:10: 'a' was copied to the device 4 times unchanged");
}

void runSolverThatChangesItsInput() {
  setenv("ACC_TIME", "1", 1);
  for (int step = 0; step < 5; ++step, ++array[0])
    Directive("parallel loop").map(ACC2CUDA_COPY, array);
}

TEST_F(Tools, TheProfileHasNoAdviceOnCopiesThatAreNeeded) {
  EXPECT_PRINTS(runSolverThatChangesItsInput(), "download a: 2.0 kB[^\n]*\n$");
}

TEST_F(Tools, TheTimelineHasATrackForEachQueue) {
  const std::string path = testing::TempDir() + "timeline" + std::to_string(getpid()) + ".json";
  // The death test's own process makes another name, and finds this one in its environment.
  setenv("TIMELINE", path.c_str(), 0);
  EXPECT_PRINTS(runSolverWith("ACC2CUDA_TRACE", getenv("TIMELINE")), "^$");
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  std::remove(path.c_str());
  const auto count = [json = text.str()](const std::string &part) {
    int found = 0;
    for (size_t at = json.find(part); at != std::string::npos; at = json.find(part, at + 1))
      ++found;
    return found;
  };
  EXPECT_EQ(count(R"("cat":"kernel","name":"solve_kernel")"), 5);
  EXPECT_EQ(count(R"("name":"queue 3")"), 1);
  EXPECT_EQ(count(R"("name":"parallel loop solver.c:10")"), 10);
  EXPECT_EQ(count(R"("ph":"B")"), count(R"("ph":"E")"));
  EXPECT_TRUE(text.str().ends_with("}\n]}\n"));
}

TEST_F(Tools, ThePresentTableCanBeDumped) {
  EXPECT_PRINTS((mapPart(), acc_present_dump()),
                "1 entries\n  'a\\[0:10\\]', 40 bytes .* structured 0, dynamic 1");
}

TEST_F(Tools, TheNumberOfCoresCanBeSet) {
  EXPECT_PRINTS((setenv("ACC_NUM_CORES", "37", 1), std::cerr << acc2cuda_cores()), "^37$");
}

} // namespace
