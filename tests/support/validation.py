def invalid_requests(fake):
    return fake.invalid_requests()
