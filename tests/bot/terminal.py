"""Reading what the terminal game printed."""


def last_board(done):
    boards = [block for block in done.stdout.split("\n\n") if " · moves " in block.partition("\n")[0]]
    return boards[-1].splitlines()
