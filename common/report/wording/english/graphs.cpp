// Captures of streams, and the graphs that they make.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kGraphsEntries[] = {
    {"capture.other-stream",
     "{0} names another stream than the first while a graph is being captured"},
    {"capture.default-stream", "{0} uses the default stream while a graph is being captured"},
    {"capture.outside-work",
     "{0} waits for work outside the graph while a graph is being captured"},
    {"capture.two-graphs", "{0} joins two graphs while a graph is being captured"},
    {"capture.stream-wait", "{0} waits for a stream while a graph is being captured"},
    {"capture.event-wait", "{0} waits for an event while a graph is being captured"},
    {"capture.device-wait", "{0} waits for the device while a graph is being captured"},
    {"capture.unsafe-call", "{0} is called while a graph is being captured"},
    {"capture.advice",
     "Between cudaStreamBeginCapture and cudaStreamEndCapture nothing runs. Give only "
     "asynchronous work to the captured streams, and allocate and wait outside the capture."},

    {"capture.of-default-stream", "the default stream cannot be captured"},
    {"capture.of-default-stream.advice", "Capture a stream from cudaStreamCreate."},
    {"capture.unjoined", "the capture ends while another stream still has work in it"},
    {"capture.unjoined.advice",
     "Record an event in each other stream, and make this one wait for it first."},

    {"graph.freed", "the graph's {0} uses {1}, after that memory was freed"},
    {"graph.freed.advice",
     "A graph keeps the pointers that it was captured with. Free them after its last launch."},
};

}  // namespace

Section graphs() { return kGraphsEntries; }

}  // namespace warpschool::report::in_english
