"""What the rules call: the plan of jobs, how one is performed, and what each does."""
