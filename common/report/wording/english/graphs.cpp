// Graphs, and the captures that make them.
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
     "A graph keeps the pointers that it was made with. Free them after its last launch."},
    {"capture.graph", "{0} is given a stream that is being captured"},
    {"capture.graph.advice",
     "To make one graph a part of another, add it with cudaGraphAddChildGraphNode."},

    {"graph.order.advice",
     "Nodes with no path of edges between them may run in either order, or at once, whatever order "
     "they were added in. Name the first among the dependencies of the second. In a capture, join "
     "their streams with an event. Launch two graphs in one stream to order them."},
    {"graph.node-type", "{0} is given a node of a type that it is not for"},
    {"graph.node-type.advice", "cudaGraphNodeGetType tells a node's type, which never changes."},
    {"graph.foreign-node", "{0} is given a node that is not in that graph"},
    {"graph.foreign-node.advice",
     "An edge joins two nodes of one graph. A clone and a child graph have nodes of their own. "
     "Check the count of dependencies too."},
    {"graph.edge",
     "{0} names an edge that {1|yes=the graph does not have|no=exists already, or that leads from "
     "a node to itself}"},
    {"graph.edge.advice", "Name each edge once. It leads from the earlier node to the later one."},
    {"graph.no-bytes", "{0} is given a width, a height or a depth of 0"},
    {"graph.no-bytes.advice",
     "A node must copy or set at least one byte. For one row, make the height and the depth 1."},
    {"graph.owned", "{0} is given a graph that belongs to a node"},
    {"graph.owned.advice",
     "A child graph or a body is instantiated and destroyed with the graph around it."},
    {"graph.unique",
     "{0} would make a second copy of a graph that has memory nodes or conditional nodes"},
    {"graph.unique.advice",
     "Such a graph cannot be cloned, and has one executable graph at a time. Destroy that one "
     "first, or build the graph again."},
    {"graph.no-deleting", "{0} would take something out of a graph that has memory nodes"},
    {"graph.no-deleting.advice", "Such a graph can only grow. Build a new one."},
    {"graph.references", "{0} gives up more references to a user object than their owner has"},
    {"graph.references.advice",
     "After cudaGraphUserObjectMove the references belong to the graph, which releases them when "
     "it is destroyed."},

    {"graph.cause", "because of this"},
    {"graph.cycle", "the graph cannot be instantiated, as its edges form a cycle"},
    {"graph.cycle.advice",
     "No node can come after itself. To repeat work, launch the graph again, or use a conditional "
     "node."},
    {"graph.not-instantiated", "{0} is given a node that the executable graph was not made from"},
    {"graph.not-instantiated.advice",
     "Use the nodes of the graph that was instantiated, also after cudaGraphExecUpdate."},
    {"graph.fixed-parameter", "{0} changes something that is fixed in an executable graph"},
    {"graph.fixed-parameter.advice",
     "A copy keeps its cudaMemcpyKind. A memset keeps its height, and its whole shape if it has "
     "several rows. Change the graph, and instantiate it again."},

    {"graph.not-alive", "{0} uses {1}, which is the memory of a graph, outside its life"},
    {"graph.not-alive.free", "{0} frees {1}, which is the memory of a graph, outside its life"},
    {"graph.not-alive.advice",
     "The address is known at once, but the memory exists only from the moment that a launch "
     "reaches the allocation node, until it is freed. Use it in between, and free it once."},
    {"graph.still-allocated",
     "the graph is launched again before {0}, from its last launch, was freed"},
    {"graph.still-allocated.advice",
     "Add a free node, call cudaFreeAsync between the launches, or instantiate the graph with "
     "cudaGraphInstantiateFlagAutoFreeOnLaunch."},
    {"graph.second-free", "{0} makes a second free node for {1}"},
    {"graph.second-free.advice",
     "Free it once in the graph that allocates it, or else only outside that graph."},
    {"graph.foreign-free", "{0} would have a graph free memory that no graph allocates"},
    {"graph.foreign-free.advice",
     "A graph can free only the address that an allocation node or a captured cudaMallocAsync "
     "gave. Free other memory outside the graph."},

    {"graph.bad-condition",
     "{0} is given a conditional handle that another node has, or that was not made for this "
     "graph"},
    {"graph.unused-condition",
     "the graph cannot be instantiated, as one of its conditional handles has no node"},
    {"graph.condition.advice",
     "Call cudaGraphConditionalHandleCreate once for each conditional node, with the graph that "
     "the node is in."},
    {"graph.bodies", "{0} asks for a conditional node with {1} bodies"},
    {"graph.bodies.advice",
     "Set `size` to 1 for a while, to 1 or 2 for an if, and to at least 1 for a switch."},
    {"graph.in-body",
     "the graph cannot be instantiated, as the body of a conditional node holds this {0}"},
    {"graph.in-body.advice",
     "A body can hold kernels, memsets, copies of device or pinned memory, and child, empty and "
     "conditional nodes. Move the rest out of it."},
    {"graph.unset-condition",
     "a conditional node reads its value before anything has set it in this launch"},
    {"graph.condition-made", "its handle is made here"},
    {"graph.unset-condition.advice",
     "Create the handle with cudaGraphCondAssignDefault, or call cudaGraphSetConditional on every "
     "path of a kernel that the node depends on."},
    {"graph.stray-condition",
     "cudaGraphSetConditional is given a handle that no conditional node of the running graph has"},
    {"graph.stray-condition.advice",
     "Pass the kernel the value from cudaGraphConditionalHandleCreate, and run it as a node of "
     "that graph."},
    {"graph.endless", "a while node of a graph is still going after {0} rounds"},
    {"graph.endless.advice",
     "The loop ends when a kernel in its body calls cudaGraphSetConditional with the node's handle "
     "and 0. If it does need more rounds, raise the budget with --budget."},
};

}  // namespace

Section graphs() { return kGraphsEntries; }

}  // namespace warpschool::report::in_english
