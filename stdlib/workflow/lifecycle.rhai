// The task lifecycle, for `rhook task` and the workflow hooks. A copy in ~/.claude/hooks/stdlib/workflow/ replaces it.
//
// moves           The states that may follow.
// needs_criteria  A task enters only with every criterion ticked.
// finished        Entering clears the active task.
// working         The open criteria are the work to do, so prompts list them.
// reviewing       The work is handed in: criteria should be ticked, and a PR may be opened.
// waiting         The comment on the move is an obstacle.
// comment         What the comment on a move into the state should cover.
// directive       What to do next; `when_met` takes its place once every criterion is ticked.
// before_edit     Said before the first source edit.
// stop            Why the agent may not stop: always, if it `edited` files, with `open` criteria, with `no_criteria`,
//                 or with `no_reason` logged.

export const FIRST = "READY";

export const STATES = #{
    READY: #{
        moves: ["IMPLEMENTING", "BLOCKED"],
        comment: "why the work goes back to the start",
        directive: "Start it before you edit: `rhook task move IMPLEMENTING -m '<plan>'`.",
        before_edit: "If this edit is part of it, start it first: `rhook task move IMPLEMENTING -m '<plan>'`.",
        stop: #{
            edited: "Files were edited, but it was never started. Run `rhook task move IMPLEMENTING -m '<plan>'`, \
                or `rhook task drop` if the edits are other work.",
        },
    },
    IMPLEMENTING: #{
        moves: ["REVIEW", "READY", "BLOCKED"],
        working: true,
        comment: "the plan",
        directive: "Work on the open criteria and tick each with `rhook task check N`. When all are met: \
            `rhook task move REVIEW -m '<what changed, how it was checked>'`.",
        when_met: "Hand it in: `rhook task move REVIEW -m '<what changed, how it was checked>'`.",
        stop: #{
            always: "Go on, and tick what is met with `rhook task check N`; or hand it in with \
                `rhook task move REVIEW -m '<what changed, how it was checked>'`; or, if you cannot go on, run \
                `rhook task move BLOCKED -m '<obstacle>'`.",
        },
    },
    REVIEW: #{
        moves: ["IMPLEMENTING", "DONE", "BLOCKED"],
        reviewing: true,
        comment: "what changed and how it was checked",
        directive: "Verify the work, then close it with `rhook task move DONE -m '<outcome>'`, or send it back with \
            `rhook task move IMPLEMENTING -m '<what is missing>'`.",
        stop: #{
            open: "Verify each open criterion and tick it with `rhook task check N`, or send it back with \
                `rhook task move IMPLEMENTING -m '<what is missing>'`.",
            no_criteria: "It has no criteria to review against. Add them with `rhook task add '<criterion>'`.",
        },
    },
    BLOCKED: #{
        moves: ["READY", "IMPLEMENTING", "REVIEW"],
        waiting: true,
        comment: "the obstacle and who can lift it",
        directive: "Resolve the obstacle, then resume with `rhook task move IMPLEMENTING -m '<plan>'`.",
        before_edit: "If the obstacle is lifted, resume first: `rhook task move IMPLEMENTING -m '<plan>'`.",
        stop: #{
            no_reason: "No reason is logged. Run `rhook task move BLOCKED -m '<obstacle, and who can lift it>'`.",
        },
    },
    DONE: #{
        moves: ["READY"],
        needs_criteria: true,
        finished: true,
        comment: "the outcome",
        directive: "Leave it with `rhook task drop`, or reopen it with `rhook task move READY -m '<why>'`.",
    },
};
