/**
 * A forest in which any subtree can be cut off and hung elsewhere, while common ancestors are still
 * found in amortized logarithmic time (Sleator and Tarjan, 1983).
 *
 * Each tree is divided into downward paths. A path is held as a splay tree, with its top at the
 * left. `expose` rearranges the paths so that one runs from the root to a chosen node.
 */
interface Node<Key> {
  readonly key: Key;
  /** In the forest. */
  parent: Key | undefined;
  left: Node<Key> | undefined;
  right: Node<Key> | undefined;
  /** The parent in the splay tree; or from its root, the node that the whole path hangs from. */
  up: Node<Key> | undefined;
}

/** The forest at the start. Only the parts that are needed are ever read. */
export interface InitialForest<Key> {
  parent(key: Key): Key | undefined;
  children(key: Key): readonly Key[];
}

export class LinkCutForest<Key> {
  private readonly nodes = new Map<Key, Node<Key>>();
  private readonly childSets = new Map<Key, Set<Key>>();

  constructor(private readonly initial: InitialForest<Key>) {}

  parent(key: Key): Key | undefined {
    const node = this.nodes.get(key);
    return node ? node.parent : this.initial.parent(key);
  }

  children(key: Key): ReadonlySet<Key> {
    return this.childSet(key);
  }

  /** Moves `key` with all below it. Without a parent, it becomes the root of a tree of its own. */
  setParent(key: Key, parent: Key | undefined): void {
    const node = this.node(key);
    if (node.parent !== undefined) this.childSet(node.parent).delete(key);
    if (parent !== undefined) this.childSet(parent).add(key);
    expose(node);
    if (node.left) node.left.up = undefined;
    node.left = undefined;
    node.parent = parent;
    node.up = parent === undefined ? undefined : this.node(parent);
  }

  rootOf(key: Key): Key {
    let node = this.node(key);
    expose(node);
    while (node.left) node = node.left;
    splay(node);
    return node.key;
  }

  /** The two must be in one tree. */
  commonAncestor(a: Key, b: Key): Key {
    expose(this.node(a));
    return expose(this.node(b)).key;
  }

  private childSet(key: Key): Set<Key> {
    let children = this.childSets.get(key);
    if (!children) this.childSets.set(key, (children = new Set(this.initial.children(key))));
    return children;
  }

  private node(key: Key): Node<Key> {
    const known = this.nodes.get(key);
    if (known) return known;
    const first = this.newNode(key);
    for (let node = first; node.parent !== undefined;) {
      node.up = this.nodes.get(node.parent);
      if (node.up) break;
      node = node.up = this.newNode(node.parent);
    }
    return first;
  }

  private newNode(key: Key): Node<Key> {
    const parent = this.initial.parent(key);
    const node = { key, parent, left: undefined, right: undefined, up: undefined };
    this.nodes.set(key, node);
    return node;
  }
}

function splayParent<Key>(node: Node<Key>): Node<Key> | undefined {
  const { up } = node;
  return up && (up.left === node || up.right === node) ? up : undefined;
}

/** Puts a node above its parent in their splay tree. Their order from left to right stays. */
function rotate<Key>(node: Node<Key>, parent: Node<Key>): void {
  const above = parent.up;
  if (above?.left === parent) above.left = node;
  else if (above?.right === parent) above.right = node;
  node.up = above;
  parent.up = node;
  const between = parent.left === node ? node.right : node.left;
  if (between) between.up = parent;
  if (parent.left === node) {
    parent.left = between;
    node.right = parent;
  } else {
    parent.right = between;
    node.left = parent;
  }
}

/** Makes a node the root of its splay tree, and about halves the depth of those that it passes. */
function splay<Key>(node: Node<Key>): void {
  for (let parent = splayParent(node); parent; parent = splayParent(node)) {
    const grandparent = splayParent(parent);
    const isInLine = (grandparent?.left === parent) === (parent.left === node);
    if (grandparent && isInLine) rotate(parent, grandparent);
    rotate(node, parent);
    if (grandparent && !isInLine) rotate(node, grandparent);
  }
}

/** Gives the node at which the way up from this one meets the path that was exposed before. */
function expose<Key>(node: Node<Key>): Node<Key> {
  let joint = node;
  splay(node);
  node.right = undefined;
  for (let above = node.up; above; above = node.up) {
    splay(above);
    above.right = node;
    rotate(node, above);
    joint = above;
  }
  return joint;
}
