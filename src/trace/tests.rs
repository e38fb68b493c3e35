use super::*;

#[test]
fn a_log_stops_at_its_limit_and_says_so() {
    LIMIT.set(2);
    let mut log = Log::default();
    assert_eq!([log.emit('a'), log.emit('b')], [1, 2]);
    assert!(!log.is_cut());
    assert_eq!(log.emit('c'), 0);
    assert!(log.is_cut());
    assert_eq!([log.get(0), log.get(2), log.get(3)], [None, Some(&'b'), None]);
}

#[test]
fn a_history_gives_what_replaying_gives() {
    let mut random = fastrand::Rng::with_seed(1);
    let keys: Vec<usize> = (0..500).map(|_| random.usize(..20)).collect();
    let history: History<usize> = keys.iter().copied().zip(1..).collect();
    let mut replayed = [None; 21];
    for (&key, step) in keys.iter().zip(1..) {
        assert_eq!(history.next(key, step - 1), Some(step));
        replayed[key] = Some(step);
        for (key, &latest) in replayed.iter().enumerate() {
            assert_eq!(history.latest(key, step), latest);
        }
    }
}

#[test]
fn every_version_of_a_stack_stays_as_it_was() {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut stack, mut version, mut plain) = (Stack::default(), Version::default(), Vec::new());
    let mut versions = Vec::new();
    for item in 0..600 {
        if random.u8(..3) == 0 {
            version = stack.pop(version);
            plain.pop();
        } else {
            version = stack.push(version, item);
            plain.push(item);
        }
        versions.push((version, plain.clone()));
    }
    for (version, plain) in versions {
        assert_eq!(stack.len(version) as usize, plain.len());
        assert!((0..).map_while(|depth| stack.get(version, depth)).eq(plain.iter().rev()));
    }
}
