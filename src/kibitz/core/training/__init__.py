"""The shape of all training: generate arrays by self-play, fit, test, keep.

    need_torch("a network")
    from kibitz.core.training import descent  # the only file here that imports PyTorch

    with open_run("network", subject, seed, executor, task) as run:
        network, rounds = descent.seeded(Network, run.seed), []
        for n in range(3):
            job = Games(descent.weights_of(network), run.seed)
            rounds.append(run.generate(f"games-{n}", job, range(n * games, (n + 1) * games)))
            batches = minibatches(rounds[-2:], 256)
            descent.fit(run, f"weights-{n}", network, loss, batches, descent.Plan(5000))

A run that was stopped resumes by going through the same code: a stage that is done is only read.
"""
