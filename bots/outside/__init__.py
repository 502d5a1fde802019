"""What users' bots and other people's engines share: a process of their own, kept in bounds."""
