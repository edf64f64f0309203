/** How one node is drawn. Inner children, such as subqueries, hang further right and come before the children. */
export interface TreeView<N> {
  text(node: N): string;
  children(node: N): readonly N[];
  innerChildren(node: N): readonly N[];
}

export interface TreeLine<N> {
  readonly indent: string;
  readonly text: string;
  readonly node: N;
}

/** One record for each node, in Spark's layout. */
export function treeLines<N>(root: N, view: TreeView<N>): TreeLine<N>[] {
  const lines: TreeLine<N>[] = [];
  const draw = (node: N, indent: string, margin: string): void => {
    lines.push({ indent, text: view.text(node), node });
    const children = view.children(node);
    drawAll(view.innerChildren(node), margin + (children.length > 0 ? ':  ' : '   '));
    drawAll(children, margin);
  };
  const drawAll = (nodes: readonly N[], margin: string): void => {
    nodes.forEach((node, index) => {
      const last = index === nodes.length - 1;
      draw(node, margin + (last ? '+- ' : ':- '), margin + (last ? '   ' : ':  '));
    });
  };
  draw(root, '', '');
  return lines;
}

/** The lines, each ending in a newline. */
export function linesText(lines: readonly Omit<TreeLine<unknown>, 'node'>[]): string {
  return lines.map(({ indent, text }) => `${indent}${text}\n`).join('');
}
