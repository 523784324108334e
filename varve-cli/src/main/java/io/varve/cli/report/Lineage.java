package io.varve.cli.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.BasicProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** What reads what, laid out from left to right, in pixels. */
record Lineage(double width, double height, List<Box> boxes, List<Arrow> arrows) {
  private static final int BOX_WIDTH = 252;
  private static final int TALL = 108;
  private static final int SHORT = 56;
  private static final int LINE = 18;
  private static final int LETTERS_IN_A_LINE = 19;

  /**
   * One node.
   *
   * @param name a table's, which may be gone, or else the paths that one follows, one to a line
   */
  record Box(String name, boolean files, double x, double y, double width, double height) {}

  /** Between two boxes, by their positions. */
  record Arrow(int from, int to, List<Point> route) {}

  record Point(double x, double y) {}

  private record Source(String name, boolean files) {}

  static Lineage of(List<Facts.Table> tables) {
    // ELK's options are known only once its service has started.
    LayoutMetaDataService unused = LayoutMetaDataService.getInstance();
    ElkNode graph = ElkGraphUtil.createGraph();
    graph.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 44.0);
    graph.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 18.0);
    Map<Source, ElkNode> nodes = new LinkedHashMap<>();
    tables.forEach(
        table ->
            nodes.put(
                new Source(table.name(), false),
                node(graph, table.name(), table.maintained() ? TALL : SHORT)));
    List<ElkEdge> edges = new ArrayList<>();
    for (Facts.Table table : tables) {
      ElkNode reader = nodes.get(new Source(table.name(), false));
      for (Source source : sources(table)) {
        edges.add(
            ElkGraphUtil.createSimpleEdge(
                nodes.computeIfAbsent(
                    source,
                    outside ->
                        node(
                            graph,
                            outside
                                .name()
                                .replaceFirst("(?s)\n.*", "")
                                .replaceFirst(".*(/.*/.*)", "$1"),
                            SHORT)),
                reader));
      }
      if (table.rejects() != null) {
        edges.add(
            ElkGraphUtil.createSimpleEdge(
                reader, nodes.get(new Source(table.name() + "_rejects", false))));
      }
    }
    new LayeredLayoutProvider().layout(graph, new BasicProgressMonitor());
    List<Box> boxes = new ArrayList<>();
    nodes.forEach(
        (source, node) ->
            boxes.add(
                new Box(
                    source.name(),
                    source.files(),
                    node.getX(),
                    node.getY(),
                    node.getWidth(),
                    node.getHeight())));
    List<ElkNode> order = List.copyOf(nodes.values());
    return new Lineage(
        graph.getWidth(),
        graph.getHeight(),
        boxes,
        edges.stream()
            .map(
                edge ->
                    new Arrow(
                        order.indexOf((ElkNode) edge.getSources().get(0)),
                        order.indexOf((ElkNode) edge.getTargets().get(0)),
                        route(edge.getSections().get(0))))
            .toList());
  }

  private static List<Source> sources(Facts.Table table) {
    List<Source> sources = new ArrayList<>();
    table.sources().forEach(name -> sources.add(new Source(name, false)));
    if (!table.paths().isEmpty()) {
      sources.add(new Source(String.join("\n", table.paths()), true));
    }
    return sources;
  }

  /** A long name wraps. */
  private static ElkNode node(ElkNode graph, String name, int height) {
    ElkNode node = ElkGraphUtil.createNode(graph);
    node.setDimensions(BOX_WIDTH, height + LINE * (name.length() / LETTERS_IN_A_LINE));
    return node;
  }

  private static List<Point> route(ElkEdgeSection section) {
    List<Point> points =
        new ArrayList<>(List.of(new Point(section.getStartX(), section.getStartY())));
    section.getBendPoints().forEach(bend -> points.add(new Point(bend.getX(), bend.getY())));
    points.add(new Point(section.getEndX(), section.getEndY()));
    return points;
  }
}
