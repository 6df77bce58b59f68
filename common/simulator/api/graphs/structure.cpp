// Graphs as wholes, their edges, and the user objects that they keep.
#include "simulator/api/graphs/both_apis.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

Nodes listed_nodes(const Graph& graph, bool only_roots) {
    Nodes nodes;
    for (const auto& [handle, node] : graph.nodes) {
        if (!only_roots || node.after.empty()) nodes.push_back(handle);
    }
    return nodes;
}

void give_edges(const Graph& graph, cudaGraphNode_t* from, cudaGraphNode_t* to, std::size_t* count,
                void* edges = nullptr) {
    require((from == nullptr) == (to == nullptr));
    Nodes starts;
    Nodes ends;
    for (const auto& [handle, node] : graph.nodes) {
        starts.insert(starts.end(), node.dependents.size(), handle);
        ends.insert(ends.end(), node.dependents.begin(), node.dependents.end());
    }
    const std::size_t room = take(count);
    give_nodes(starts, from, count, edges);
    give(count, room);
    give_nodes(ends, to, count);
}

}  // namespace

WARPSCHOOL_IN_BOTH_APIS(GraphCreate, (cudaGraph_t * graph, unsigned flags), {
    require(graph != nullptr && flags == 0);
    give(graph, runtime.graphs.create().handle);
})

WARPSCHOOL_IN_BOTH_APIS(GraphClone, (cudaGraph_t * copy, cudaGraph_t graph), {
    require(copy != nullptr);
    give(copy, runtime.graphs.clone(runtime.graphs[graph]).handle);
})

WARPSCHOOL_IN_BOTH_APIS(GraphNodeFindInClone,
                        (cudaGraphNode_t * twin, cudaGraphNode_t node, cudaGraph_t graph), {
                            const Graph& clone = runtime.graphs[graph];
                            const auto entry = clone.clones.find(node);
                            require(entry != clone.clones.end() &&
                                    clone.nodes.contains(entry->second));
                            give(twin, entry->second);
                        })

WARPSCHOOL_IN_BOTH_APIS(GraphDestroy, (cudaGraph_t graph), {
    require(!runtime.captures.is_building(graph), cudaErrorIllegalState);
    runtime.graphs.destroy(runtime.graphs[graph]);
    GraphLaunch::destroy_unowned_objects(runtime);
})

WARPSCHOOL_IN_BOTH_APIS(GraphDestroyNode, (cudaGraphNode_t node), {
    runtime.graphs.destroy(node);
    GraphLaunch::destroy_unowned_objects(runtime);
})

WARPSCHOOL_IN_BOTH_APIS(GraphGetNodes, (cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count),
                        give_nodes(listed_nodes(runtime.graphs[graph], false), nodes, count))

WARPSCHOOL_IN_BOTH_APIS(GraphGetRootNodes,
                        (cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count),
                        give_nodes(listed_nodes(runtime.graphs[graph], true), nodes, count))

WARPSCHOOL_WITHOUT_EDGE_DATA(GraphGetEdges,
                             (cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count),
                             give_edges(runtime.graphs[graph], from, to, count))

WARPSCHOOL_WITH_EDGE_DATA(GraphGetEdges, _v2,
                          (cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                           EdgeData* edges, size_t* count),
                          give_edges(runtime.graphs[graph], from, to, count, edges))

WARPSCHOOL_WITHOUT_EDGE_DATA(GraphNodeGetDependencies,
                             (cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count),
                             give_nodes(runtime.graphs[node].after, nodes, count))

WARPSCHOOL_WITH_EDGE_DATA(GraphNodeGetDependencies, _v2,
                          (cudaGraphNode_t node, cudaGraphNode_t* nodes, EdgeData* edges,
                           size_t* count),
                          give_nodes(runtime.graphs[node].after, nodes, count, edges))

WARPSCHOOL_WITHOUT_EDGE_DATA(GraphNodeGetDependentNodes,
                             (cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count),
                             give_nodes(runtime.graphs[node].dependents, nodes, count))

WARPSCHOOL_WITH_EDGE_DATA(GraphNodeGetDependentNodes, _v2,
                          (cudaGraphNode_t node, cudaGraphNode_t* nodes, EdgeData* edges,
                           size_t* count),
                          give_nodes(runtime.graphs[node].dependents, nodes, count, edges))

WARPSCHOOL_WITHOUT_EDGE_DATA(GraphAddDependencies,
                             (cudaGraph_t graph, const cudaGraphNode_t* from,
                              const cudaGraphNode_t* to, size_t count),
                             runtime.graphs[graph].connect(take_nodes(from, count),
                                                           take_nodes(to, count)))

WARPSCHOOL_WITH_EDGE_DATA(GraphAddDependencies, _v2,
                          (cudaGraph_t graph, const cudaGraphNode_t* from,
                           const cudaGraphNode_t* to, const EdgeData* edges, size_t count),
                          runtime.graphs[graph].connect(take_nodes(from, count),
                                                        take_nodes(to, count, edges)))

WARPSCHOOL_WITHOUT_EDGE_DATA(GraphRemoveDependencies,
                             (cudaGraph_t graph, const cudaGraphNode_t* from,
                              const cudaGraphNode_t* to, size_t count),
                             runtime.graphs[graph].disconnect(take_nodes(from, count),
                                                              take_nodes(to, count)))

WARPSCHOOL_WITH_EDGE_DATA(GraphRemoveDependencies, _v2,
                          (cudaGraph_t graph, const cudaGraphNode_t* from,
                           const cudaGraphNode_t* to, const EdgeData* edges, size_t count),
                          runtime.graphs[graph].disconnect(take_nodes(from, count),
                                                           take_nodes(to, count, edges)))

WARPSCHOOL_IN_BOTH_APIS(UserObjectCreate,
                        (cudaUserObject_t * object, void* data, cudaHostFn_t destructor,
                         unsigned references, unsigned flags),
                        {
                            require(object != nullptr && destructor != nullptr &&
                                    flags == cudaUserObjectNoDestructorSync);
                            give(object, runtime.graphs.user_objects.create(
                                             {reinterpret_cast<std::uint64_t>(destructor),
                                              reinterpret_cast<std::uint64_t>(data)},
                                             references));
                        })

WARPSCHOOL_IN_BOTH_APIS(UserObjectRetain, (cudaUserObject_t object, unsigned count), {
    UserObjects& objects = runtime.graphs.user_objects;
    objects.of_program().add(object, objects.share(object), count);
})

WARPSCHOOL_IN_BOTH_APIS(UserObjectRelease, (cudaUserObject_t object, unsigned count), {
    runtime.graphs.user_objects.of_program().remove(object, count);
    GraphLaunch::destroy_unowned_objects(runtime);
})

WARPSCHOOL_IN_BOTH_APIS(GraphRetainUserObject,
                        (cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                         unsigned flags),
                        {
                            require(flags <= cudaGraphUserObjectMove);
                            UserReferences& references = runtime.graphs[graph].user_objects;
                            const std::shared_ptr<UserObject> shared =
                                runtime.graphs.user_objects.share(object);
                            if (flags == cudaGraphUserObjectMove)
                                runtime.graphs.user_objects.of_program().remove(object, count);
                            references.add(object, shared, count);
                        })

WARPSCHOOL_IN_BOTH_APIS(GraphReleaseUserObject,
                        (cudaGraph_t graph, cudaUserObject_t object, unsigned count), {
                            runtime.graphs[graph].user_objects.remove(object, count);
                            GraphLaunch::destroy_unowned_objects(runtime);
                        })
