//! An order for a function's blocks in which every edge leads forward but those that repeat a loop, and each loop is in
//! one stretch.

/// The blocks that the first can reach, each after all that lead to it other than by repeating a loop.
pub fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen, mut stack) = (Vec::new(), vec![false; successors.len()], vec![(0, 0)]);
    is_seen[0] = true;
    while let Some((block, next)) = stack.pop() {
        let Some(&successor) = successors[block].get(next) else {
            order.push(block);
            continue;
        };
        stack.push((block, next + 1));
        if !std::mem::replace(&mut is_seen[successor], true) {
            stack.push((successor, 0));
        }
    }
    order.reverse();
    order
}

pub fn with_loops_together(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut order = reverse_postorder(successors);
    let (mut ranks, mut predecessors) = (vec![0; successors.len()], vec![Vec::new(); successors.len()]);
    for (rank, &block) in order.iter().enumerate() {
        ranks[block] = rank;
        successors[block].iter().for_each(|&successor| predecessors[successor].push(block));
    }
    for position in 0..order.len() {
        let header = order[position];
        let is_later = |block: &&usize| ranks[**block] > ranks[header];
        let mut pending: Vec<usize> = predecessors[header].iter().filter(is_later).copied().collect();
        if pending.is_empty() {
            continue;
        }
        let mut is_outside = vec![true; successors.len()];
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut is_outside[block], false) {
                pending.extend(predecessors[block].iter().filter(is_later));
            }
        }
        order[position + 1..].sort_by_key(|&block| is_outside[block]);
    }
    order
}
